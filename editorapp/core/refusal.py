"""How an action says no."""


class RefusalError(Exception):
    """An action is not allowed as things stand. The message tells the user why."""
