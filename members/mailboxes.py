"""Which mailboxes are a member's, and which accounts are a mailbox's.

A mailbox is named by the hash that all spellings of its address share. It gets one account, but
sites that began with 1.0.0 may have several at one, such as name@ and name+1@.
"""

from collections import defaultdict
from collections.abc import Iterable

from django.db.models import QuerySet

from members.addresses import hash_address
from members.models import Member


def mailboxes_of(member: Member) -> list[str]:
    return [member.address_hash]


def mailboxes_among(members: QuerySet[Member]) -> QuerySet:
    return members.values("address_hash")


def accounts_at(mailboxes: Iterable[str] | QuerySet) -> QuerySet[Member]:
    return Member.objects.filter(address_hash__in=mailboxes)


def holders_of(mailboxes: Iterable[str] | QuerySet) -> dict[str, list[int]]:
    """`accounts_at`, as the ids at each mailbox."""
    holders = defaultdict(list)
    for mailbox, pk in accounts_at(mailboxes).values_list("address_hash", "pk"):
        holders[mailbox].append(pk)
    return holders


def account_for(email: str) -> Member | None:
    """The confirmed account that mail to this address would reach, be it under another spelling."""
    accounts = accounts_at([hash_address(email)]).exclude(confirmed_at=None).order_by("pk")
    return min(accounts, key=lambda account: account.email != email, default=None)
