"""The failures that reach a user as one message, without a traceback."""


class InputError(Exception):
    """A file, flag or setting cannot be used. The command exits with status 2."""


class RunError(Exception):
    """Work failed on valid input. The command exits with status 1."""
