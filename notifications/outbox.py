"""What the rest of the site calls. Call it inside the transaction that makes the news true."""

from collections.abc import Iterable
from datetime import timedelta
from itertools import islice

from django.db import connection
from django.utils import timezone

from notifications.models import Notice
from notifications.tasks import deliver_notices

UNREAD_WAIT = timedelta(minutes=10)
FROM_ROUNDS = {Notice.Kind.MATCH, Notice.Kind.REMINDER, Notice.Kind.ENDED, Notice.Kind.PAUSED}
BATCH = 900

# In SQL, as every chat message comes through here, and building it with the ORM was half a message's cost.
INSERT = """
    INSERT INTO notifications_notice (
        member_id, channel, kind, "key", priority, created_at, due_at,
        state, refusals, error, address, subject, text, html
    )
    SELECT member.id, channel, %s, %s, %s, %s, %s, 'waiting', 0, '', '', '', '', ''
    FROM members_member member, (SELECT 'mail' AS channel UNION ALL SELECT 'push') channels
    WHERE member.id IN ({ids}) AND NOT member.is_demo
        AND (channel = 'mail' OR EXISTS (SELECT 1 FROM notifications_device WHERE member_id = member.id))
    ON CONFLICT (member_id, kind, "key", channel) DO UPDATE
    SET state = 'waiting', created_at = excluded.created_at, due_at = excluded.due_at,
        refusals = 0, error = ''
    WHERE notifications_notice.state = 'skipped'
        OR notifications_notice.state = 'failed' AND notifications_notice.refusals > 0
"""


def notify(*, member_ids: Iterable[int], kind: Notice.Kind, key: str, wait: timedelta = timedelta()) -> None:
    """Tell each member, once per `kind` and `key`. One that was skipped or kept being refused is renewed."""
    priority = Notice.Priority.ROUND if kind in FROM_ROUNDS else Notice.Priority.PERSONAL
    now = timezone.now()
    times = [connection.ops.adapt_datetimefield_value(moment) for moment in (now, now + wait)]
    remaining = iter(member_ids)
    with connection.cursor() as cursor:
        while batch := list(islice(remaining, BATCH)):
            statement = INSERT.format(ids=", ".join(["%s"] * len(batch)))
            cursor.execute(statement, [str(kind), key, int(priority), *times, *batch])
    if not wait:
        deliver_notices.delay_on_commit()


def notify_unread(*, member_id: int, key: str) -> None:
    """Tell a member about a chat unless they read it soon, and not again until they have."""
    notify(member_ids=[member_id], kind=Notice.Kind.MESSAGES, key=key, wait=UNREAD_WAIT)


def withdraw(*, member_ids: Iterable[int], kind: Notice.Kind, key: str) -> None:
    """Drop a notice if it is still waiting. Either way, the same `key` can be used again."""
    Notice.objects.filter(member__in=member_ids, kind=kind, key=key).delete()
