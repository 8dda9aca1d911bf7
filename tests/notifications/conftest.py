import asyncio

import pytest
from django.core.cache import cache
from django.utils import timezone

from harness.site import Mailbox
from notifications.models import Notice
from notifications.pace import RESTING
from notifications.tasks import deliver_notices


class MoodyMailbox(Mailbox):
    """Turns away the addresses in `replies`, and notes who connected."""

    def __init__(self):
        super().__init__()
        self.replies, self.peers, self.per_connection = {}, [], None
        self.seconds, self.most_at_once, self.busy, self.busiest = 0, None, 0, 0

    async def handle_RCPT(self, server, session, envelope, address, options):  # noqa: N802
        if self.peers.count(session.peer) == self.per_connection:
            return "421 4.7.0 Enough for one connection"
        if address in self.replies:
            return f"{self.replies[address]} <{address}>"
        self.peers.append(session.peer)
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):  # noqa: N802
        if self.busy == self.most_at_once:
            return "432 4.3.2 Concurrent connections limit exceeded"
        self.busy += 1
        self.busiest = max(self.busiest, self.busy)
        await asyncio.sleep(self.seconds)
        self.busy -= 1
        return await super().handle_DATA(server, session, envelope)

    @property
    def recipients(self):
        return [mail["To"] for mail in self.mails]


@pytest.fixture
def smtp(settings):
    mailbox = MoodyMailbox()
    settings.MAIL_TRANSPORT = "notifications.smtp.SmtpBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", mailbox.port
    mailbox.start()
    yield mailbox
    mailbox.stop()


@pytest.fixture
def later(db):
    """`later()` lets every wait and lease run out, then sweeps."""

    def sweep():
        Notice.objects.update(due_at=timezone.now())
        cache.delete(RESTING)
        deliver_notices()

    return sweep
