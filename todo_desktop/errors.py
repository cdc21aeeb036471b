"""The base of every error that is meant for the user's eyes."""


class UserError(Exception):
    """Its text names the cause and, where there is one, the remedy. It holds no secret and no mail text."""
