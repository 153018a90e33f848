"""The one error that commands show without a traceback."""


class InputError(Exception):
    """A file, folder or argument is unusable. The message says where, why and what to do."""
