"""What the rest of the site calls. Call it inside the transaction that makes the news true."""

from collections.abc import Iterable
from datetime import timedelta
from itertools import islice

from django.db.models import Q
from django.utils import timezone

from members.models import Member
from notifications.models import Channel, Notice
from notifications.tasks import deliver_notices

UNREAD_WAIT = timedelta(minutes=10)
FROM_ROUNDS = {
    Notice.Kind.MATCH,
    Notice.Kind.LEFT_OUT,
    Notice.Kind.REMINDER,
    Notice.Kind.ENDED,
    Notice.Kind.PAUSED,
}
PRIORITIES = dict.fromkeys(FROM_ROUNDS, Notice.Priority.ROUND) | dict.fromkeys(
    [Notice.Kind.ANNOUNCEMENT, Notice.Kind.NUDGE], Notice.Priority.LAUNCH
)
BATCH = 900
# One that was skipped, or that kept being refused, gets another try.
RENEWABLE = Q(state=Notice.State.SKIPPED) | Q(state=Notice.State.FAILED, refusals__gt=0)


def notify(*, member_ids: Iterable[int], kind: Notice.Kind, key: str, wait: timedelta = timedelta()) -> None:
    """Tell each member, once per `kind` and `key`. One that was skipped or kept being refused is renewed."""
    priority = PRIORITIES.get(kind, Notice.Priority.PERSONAL)
    now = timezone.now()
    fresh = {
        "state": Notice.State.WAITING,
        "created_at": now,
        "due_at": now + wait,
        "refusals": 0,
        "error": "",
    }
    remaining = iter(member_ids)
    while batch := list(islice(remaining, BATCH)):
        reachable = Member.objects.filter(pk__in=batch, is_demo=False).values_list("pk", "devices")
        Notice.objects.bulk_create(
            [
                Notice(member_id=pk, channel=channel, kind=kind, key=key, priority=priority, **fresh)
                for pk, device in dict(reachable).items()
                for channel in (Channel.values if device else [Channel.MAIL])
            ],
            ignore_conflicts=True,
        )
        Notice.objects.filter(RENEWABLE, member__in=batch, kind=kind, key=key).update(**fresh)
    if not wait:
        deliver_notices.delay_on_commit()


def notify_unread(*, member_id: int, key: str) -> None:
    """Tell a member about a chat unless they read it soon, and not again until they have."""
    notify(member_ids=[member_id], kind=Notice.Kind.MESSAGES, key=key, wait=UNREAD_WAIT)


def withdraw(*, member_ids: Iterable[int], kind: Notice.Kind, key: str) -> None:
    """Drop a notice if it is still waiting. Either way, the same `key` can be used again."""
    Notice.objects.filter(member__in=member_ids, kind=kind, key=key).delete()
