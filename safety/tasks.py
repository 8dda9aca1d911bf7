from typing import Any

from celery import shared_task
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from chat.transcripts import delete_ended_chats
from members.mailboxes import linked_to
from members.models import Ban, Block, MailboxLink, Member
from safety import dormancy, retention
from safety.models import Decision, Departure, Report


@shared_task
def clear_old_evidence() -> None:
    now = timezone.now()
    delete_ended_chats(before=now - retention.ENDED_CHAT)
    Departure.objects.filter(created_at__lt=now - retention.DEPARTURE).delete()
    Report.objects.filter(created_at__lt=now - retention.REPORT).delete()
    Ban.objects.filter(until__lt=now).delete()
    typed = Decision.objects.exclude(address="")
    typed.filter(created_at__lt=now - retention.TYPED_ADDRESS).update(address="")
    # The reasons for a ban are needed for as long as it can be appealed.
    old = Decision.objects.filter(created_at__lt=now - retention.DECISION)
    banned = Ban.objects.values("address_hash")
    old.exclude(address_hash__in=banned).exclude(address_hash__in=linked_to(banned)).delete()
    _clear_idle_links()


def _clear_idle_links() -> None:
    """An erased member's mailboxes stay linked only while something names one of them."""
    tables: list[Any] = [Member, Ban, Block, Departure, Report, Decision]
    named = Q(mailbox__in=Block.objects.values("left_by"))
    for table in tables:
        named |= Q(Exists(table.objects.filter(address_hash=OuterRef("mailbox"))))
    needed = MailboxLink.objects.filter(named)
    MailboxLink.objects.exclude(mailbox__in=needed.values("mailbox")).exclude(
        mailbox__in=needed.values("other")
    ).delete()


@shared_task
def sweep_dormant_accounts() -> None:
    dormancy.sweep()
