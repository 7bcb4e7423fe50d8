"""The same course and lab as lines of text with a prompt."""
