"""The reminder of a match that has not been opened."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from matching.matches.fetching import waiting_sides
from notifications.models import Notice
from notifications.outbox import notify

REMIND_BEFORE, LEAVE_ALONE_FOR = timedelta(hours=24), timedelta(hours=12)


def send_reminders() -> None:
    """One a round, if any match is unopened. What a partner did plays no part, or it would show."""
    now = timezone.now()
    due = waiting_sides().filter(
        opened_at=None,
        reminded_at=None,
        left_at=None,
        match__deadline__lte=now + REMIND_BEFORE,
        match__created_at__lte=now - LEAVE_ALONE_FOR,
    )
    for round_id in set(due.values_list("match__round", flat=True)):
        with transaction.atomic():
            sides = due.filter(match__round=round_id)
            notify(
                member_ids=sides.values_list("member", flat=True).distinct(),
                kind=Notice.Kind.REMINDER,
                key=str(round_id),
            )
            sides.update(reminded_at=now)
