"""How sending can fail. A failure's text is shown to operators, so it never quotes a server."""


class SendingRefused(Exception):
    """This notice was not taken. Others may be, and so may this one later."""


class Undeliverable(Exception):
    """This notice will never be taken."""


class Outage(Exception):
    """No notice can be sent for now, through no fault of this one."""
