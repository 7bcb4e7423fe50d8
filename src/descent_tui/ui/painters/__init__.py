"""Functions that turn the desk into the lines of one panel. None of them does any maths."""
