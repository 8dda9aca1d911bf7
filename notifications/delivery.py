"""Empties the outbox. Account mail, other mail and pushes each have a lane, so none waits for another."""

import logging
import time
from datetime import timedelta

from django.db.models import Q, QuerySet
from django.utils import timezone, translation

from members.languages import language_of
from notifications import mail, push
from notifications.failures import Outage, SendingRefused, Undeliverable
from notifications.models import Channel, Notice
from notifications.news import WRITERS, Send
from notifications.preferences import is_wanted
from notifications.printed import prints_mail

logger = logging.getLogger(__name__)

LANES = {
    "account": Q(channel=Channel.MAIL, priority=Notice.Priority.CODE),
    "mail": Q(channel=Channel.MAIL, priority__gt=Notice.Priority.CODE),
    "push": Q(channel=Channel.PUSH),
}
TURN = timedelta(seconds=5)
LEASE = timedelta(minutes=3)  # longer than the timeouts of one send together
AFTER_OUTAGE = timedelta(seconds=10)
FIRST_RETRY = timedelta(seconds=30)
MOST_REFUSALS = 13  # with the wait doubling, about a day and a half
ACCOUNT_MAIL_KEPT = timedelta(days=2)
RECORD_KEPT = timedelta(days=30)
WIPED = dict.fromkeys(["address", "subject", "text", "html"], "")


def waiting() -> QuerySet[Notice]:
    return Notice.objects.filter(state=Notice.State.WAITING)


def due(lane: str) -> QuerySet[Notice]:
    return waiting().filter(LANES[lane], due_at__lte=timezone.now()).order_by("priority", "due_at")


def deliver(*, lane: str) -> bool:
    """Send for one turn. False if the mail server took nothing, and should be left in peace for a while."""
    ends, got_through = time.monotonic() + TURN.total_seconds(), False
    with (push if lane == "push" else mail).sender() as send:
        while time.monotonic() < ends and (notice := claim(lane=lane)):
            try:
                _attempt(notice, send)
            except Outage as outage:
                logger.warning("The mail server takes no mail: %s", outage)
                _update(notice, due_at=timezone.now() + AFTER_OUTAGE, error=str(outage))
                return got_through
            got_through = True
    return True


def claim(*, lane: str) -> Notice | None:
    """The most pressing notice, which no other worker will touch until the lease is up."""
    while notice := due(lane).select_related("member").first():
        if waiting().filter(pk=notice.pk, due_at=notice.due_at).update(due_at=timezone.now() + LEASE):
            return notice
    return None


def _tell(notice: Notice, send: Send) -> bool:
    """Whether it went. A notice may have waited for days, so it is checked and written only now."""
    member = notice.member
    if member is None:
        return send(notice, None)  # account mail, which arrived written
    with timezone.override(member.time_zone or None), translation.override(language_of(member)):
        news = WRITERS[notice.kind](member, notice.key) if is_wanted(notice) else None
        return news is not None and send(notice, news)


def _attempt(notice: Notice, send: Send) -> None:
    try:
        sent = _tell(notice, send)
    except Outage:
        raise
    except Undeliverable as failure:
        _update(notice, state=Notice.State.FAILED, error=str(failure), **WIPED)
    except SendingRefused as failure:
        _postpone(notice, str(failure))
    except Exception as error:
        logger.exception("Notice %s could not be sent", notice.pk)
        _postpone(notice, type(error).__name__)
    else:
        printed = notice.channel == Channel.MAIL and prints_mail()
        done = Notice.State.PRINTED if printed else Notice.State.SENT
        _update(notice, state=done if sent else Notice.State.SKIPPED, error="", **WIPED)
        if sent and notice.kind == Notice.Kind.MESSAGES:
            # That one spoke for all of the member's chats.
            others = waiting().filter(member=notice.member_id, kind=notice.kind, channel=notice.channel)
            others.update(state=done, error="")


def _postpone(notice: Notice, error: str) -> None:
    refusals = notice.refusals + 1
    if refusals < MOST_REFUSALS:
        _update(
            notice, refusals=refusals, error=error, due_at=timezone.now() + FIRST_RETRY * 2**notice.refusals
        )
    else:
        _update(notice, refusals=refusals, error=error, state=Notice.State.FAILED, **WIPED)


def _update(notice: Notice, **fields: object) -> None:
    """Unlike `save`, this does not bring back a notice that was withdrawn meanwhile."""
    Notice.objects.filter(pk=notice.pk).update(**fields)


def clear_old_notices() -> None:
    now = timezone.now()
    # Its code has long expired, and the address may be a stranger's.
    stale = waiting().filter(LANES["account"], created_at__lt=now - ACCOUNT_MAIL_KEPT)
    stale.update(state=Notice.State.FAILED, error="Expired unsent", **WIPED)
    Notice.objects.filter(created_at__lt=now - RECORD_KEPT).exclude(state=Notice.State.WAITING).delete()
