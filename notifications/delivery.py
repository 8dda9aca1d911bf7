"""Empties the outbox. Account mail, other mail and pushes each have a lane, so none waits for another."""

import logging
import time
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from datetime import timedelta
from functools import partial
from typing import NamedTuple

from django.conf import settings
from django.core.cache import cache
from django.core.mail import EmailMultiAlternatives
from django.db.models import Q, QuerySet
from django.utils import timezone, translation

from members.languages import language_of
from notifications import mail, pace, push
from notifications.failures import Failure, Outage, SendingRefused, Unconfirmed, Undeliverable
from notifications.models import Channel, Handover, Notice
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
LOOK_FOR_CODES = timedelta(seconds=0.25)
LEASE = timedelta(minutes=3)  # longer than the timeouts of one send together
AFTER_OUTAGE = timedelta(seconds=10)
FIRST_RETRY = timedelta(seconds=30)
MOST_REFUSALS = 13  # with the wait doubling, about a day and a half
ACCOUNT_MAIL_KEPT = timedelta(days=2)
RECORD_KEPT = timedelta(days=30)
WIPED = dict.fromkeys(["address", "subject", "text", "html"], "")
EXPIRED = "Expired unsent"


class Attempt(NamedTuple):
    notice: Notice
    counted: Handover | None


def waiting() -> QuerySet[Notice]:
    return Notice.objects.filter(state=Notice.State.WAITING)


def due(lane: str) -> QuerySet[Notice]:
    return waiting().filter(LANES[lane], due_at__lte=timezone.now()).order_by("priority", "due_at")


def deliver(*, lane: str, still_sending: Callable[[], object] = lambda: None) -> bool:
    """Send for one turn. False if the lane should rest: the quota is used up, or the server took none."""
    if lane == "account":
        with mail.connections() as hand_over:
            carry_on = _side_by_side(hand_over, still_sending)
    else:
        with (push if lane == "push" else mail).sender() as send:
            carry_on = _one_by_one(lane, send)
    return carry_on and (lane == "push" or pace.has_room(for_code=lane == "account"))


def _one_by_one(lane: str, send: Send) -> bool:
    ends, got_through = time.monotonic() + TURN.total_seconds(), False
    while time.monotonic() < ends and (attempt := _begin(lane)):
        if not _finish(attempt, partial(_tell, attempt.notice, send)):
            return got_through
        got_through = True
    return True


def _side_by_side(hand_over: mail.HandOver, still_sending: Callable[[], object]) -> bool:
    """Until no code is left. The threads only talk to the mail server, so they need no database connection.

    Each mail that goes allows one more at a time, and an outage shows how many the server will have.
    """

    def send_in_time(notice: Notice, written: EmailMultiAlternatives) -> bool:
        if notice.expires_at and notice.expires_at < timezone.now():
            raise Undeliverable(EXPIRED, "Its code ran out before the mail server could take it.")
        return hand_over(written)

    most = max(settings.MAIL_CONNECTIONS - 1, 1)  # one is the other lane's
    at_once, got_through = min(2, most), False
    under_way: dict[Future[bool], Attempt] = {}
    with ThreadPoolExecutor(most) as threads:
        while True:
            while len(under_way) < at_once and (attempt := _begin("account")):
                written = mail.write(attempt.notice, None)
                under_way[threads.submit(send_in_time, attempt.notice, written)] = attempt
            if not under_way:
                return got_through or at_once > 0
            still_sending()
            for sending in wait(under_way, LOOK_FOR_CODES.total_seconds(), FIRST_COMPLETED).done:
                if _finish(under_way.pop(sending), sending.result):
                    at_once, got_through = min(at_once + 1, most), True
                else:
                    at_once = most = min(at_once, len(under_way))


def _begin(lane: str) -> Attempt | None:
    if lane != "push" and not pace.has_room(for_code=lane == "account"):
        if lane == "account" and cache.add("notifications:warned", True, 60):
            logger.warning("Codes are waiting, as MKQ_MAIL_QUOTA is used up.")
        return None
    notice = claim(lane=lane)
    return Attempt(notice, None if lane == "push" else pace.count_one()) if notice else None


def claim(*, lane: str) -> Notice | None:
    """The most pressing notice, which no other worker will touch until the lease is up."""
    while notice := due(lane).select_related("member").first():
        if waiting().filter(pk=notice.pk, due_at=notice.due_at).update(due_at=timezone.now() + LEASE):
            return notice
    return None


def _tell(notice: Notice, send: Send) -> bool:
    """Whether it went. A notice may have waited for days, so it is checked and written only now."""
    member = notice.member
    assert member  # only account mail has none
    with timezone.override(member.time_zone or None), translation.override(language_of(member)):
        news = WRITERS[notice.kind](member, notice.key) if is_wanted(notice) else None
        return news is not None and send(notice, news)


def _finish(attempt: Attempt, outcome: Callable[[], bool]) -> bool:
    """Record how it went. False if the server is in no state to be sent the next."""
    notice, went, carry_on = attempt.notice, False, True
    try:
        went = outcome()
    except Failure as failure:
        logger.warning("A %s was not sent: %s. %s", notice.channel, str(failure), failure.advice)
        _record_failure(notice, failure)
        went, carry_on = isinstance(failure, Unconfirmed), not isinstance(failure, Outage | Unconfirmed)
    except Exception as error:
        logger.exception("Notice %s could not be sent", notice.pk)
        _record_failure(notice, SendingRefused(type(error).__name__))
    else:
        _record_success(notice, sent=went)
    if attempt.counted and not went:
        attempt.counted.delete()
    return carry_on


def _record_success(notice: Notice, *, sent: bool) -> None:
    printed = notice.channel == Channel.MAIL and prints_mail()
    done = Notice.State.PRINTED if printed else Notice.State.SENT
    _update(notice, state=done if sent else Notice.State.SKIPPED, error="", **WIPED)
    if sent and notice.kind == Notice.Kind.MESSAGES:
        # That one spoke for all of the member's chats.
        others = waiting().filter(member=notice.member_id, kind=notice.kind, channel=notice.channel)
        others.update(state=done, error="")


def _record_failure(notice: Notice, failure: Failure) -> None:
    now, refusals = timezone.now(), notice.refusals + 1
    changes: dict[str, object] = {"state": Notice.State.FAILED, **WIPED}
    match failure:
        case Outage():
            if failure.wait:
                pace.rest(failure.wait)
            # It outwaits the rest, so that a reply which was about this mail after all holds up no other.
            longer = timedelta() if notice.priority == Notice.Priority.CODE else 2 * failure.wait
            changes = {"due_at": now + AFTER_OUTAGE + longer}
        case Unconfirmed() if refusals < MOST_REFUSALS:
            # One more try, as each may leave a copy.
            changes = {"refusals": MOST_REFUSALS - 1, "due_at": now + FIRST_RETRY}
        case Unconfirmed():
            changes["refusals"] = 0  # or `notify` would renew it
        case SendingRefused() if refusals < MOST_REFUSALS:
            pause = max(FIRST_RETRY * 2**notice.refusals, failure.wait)
            changes = {"refusals": refusals, "due_at": now + pause}
        case SendingRefused():
            changes["refusals"] = refusals
    _update(notice, error=str(failure), **changes)


def _update(notice: Notice, **fields: object) -> None:
    """Unlike `save`, this does not bring back a notice that was withdrawn meanwhile."""
    Notice.objects.filter(pk=notice.pk).update(**fields)


def clear_old_notices() -> None:
    now = timezone.now()
    # The address may be a stranger's.
    stale = waiting().filter(
        LANES["account"], Q(expires_at__lt=now) | Q(created_at__lt=now - ACCOUNT_MAIL_KEPT)
    )
    stale.update(state=Notice.State.FAILED, error=EXPIRED, **WIPED)
    pace.forget_old_handovers()
    Notice.objects.filter(created_at__lt=now - RECORD_KEPT).exclude(state=Notice.State.WAITING).delete()
