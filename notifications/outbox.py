"""What the rest of the site calls. Call it inside the transaction that makes the news true."""

from collections.abc import Iterable, Iterator
from datetime import timedelta
from itertools import islice

from django.db.models import Exists, OuterRef
from django.utils import timezone

from members.models import Member
from notifications.models import Channel, Device, Notice
from notifications.tasks import deliver_notices

UNREAD_WAIT = timedelta(minutes=10)
FROM_ROUNDS = {Notice.Kind.MATCH, Notice.Kind.REMINDER, Notice.Kind.PAUSED}
BATCH = 2_000


def notify(*, member_ids: Iterable[int], kind: Notice.Kind, key: str, wait: timedelta = timedelta()) -> None:
    """Tell each member, once per `kind` and `key`."""
    priority = Notice.Priority.ROUND if kind in FROM_ROUNDS else Notice.Priority.PERSONAL
    details = {"kind": kind, "key": key, "priority": priority, "due_at": timezone.now() + wait}
    remaining = iter(member_ids)
    while batch := list(islice(remaining, BATCH)):
        notices = (Notice(member_id=pk, channel=channel, **details) for pk, channel in _reachable(batch))
        Notice.objects.bulk_create(notices, ignore_conflicts=True)
    if not wait:
        deliver_notices.delay_on_commit()


def notify_unread(*, member_id: int, key: str) -> None:
    """Tell a member about a chat unless they read it soon, and not again until they have."""
    notify(member_ids=[member_id], kind=Notice.Kind.MESSAGES, key=key, wait=UNREAD_WAIT)


def withdraw(*, member_ids: Iterable[int], kind: Notice.Kind, key: str) -> None:
    """Drop a notice if it is still waiting. Either way, the same `key` can be used again."""
    Notice.objects.filter(member__in=member_ids, kind=kind, key=key).delete()


def _reachable(member_ids: list[int]) -> Iterator[tuple[int, Channel]]:
    real = Member.objects.filter(pk__in=member_ids, is_demo=False)
    for pk, has_device in real.values_list("pk", Exists(Device.objects.filter(member=OuterRef("pk")))):
        yield pk, Channel.MAIL
        if has_device:
            yield pk, Channel.PUSH
