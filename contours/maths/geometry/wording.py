"""Words for members, in code that may not import Django."""


def gettext_noop(message: str) -> str:
    """Mark a message for `makemessages`; whoever shows it passes it through `gettext`."""
    return message
