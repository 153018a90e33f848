"""How an action says no."""


class RefusalError(Exception):
    """Carries a message for the editor."""
