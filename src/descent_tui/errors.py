"""The one exception that users are meant to read."""


class InputError(ValueError):
    """Bad input. The message gives the place, the cause and the way out."""
