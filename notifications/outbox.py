from collections.abc import Iterable
from datetime import timedelta

from django.utils import timezone

from notifications.models import Notice
from notifications.tasks import deliver_notices


def notify(*, member_ids: Iterable[int], kind: Notice.Kind, key: str, wait: timedelta = timedelta()) -> None:
    """Tell each member, once per `kind` and `key`. Call it inside the transaction that makes it true."""
    due_at = timezone.now() + wait
    notices = (Notice(member_id=member_id, kind=kind, key=key, due_at=due_at) for member_id in member_ids)
    Notice.objects.bulk_create(notices, ignore_conflicts=True, batch_size=2_000)
    if not wait:
        deliver_notices.delay_on_commit()
