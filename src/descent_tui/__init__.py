"""Learn gradient descent in a terminal. The Python API is in `descent_tui.core`."""

__version__ = "0.1.0"
