"""Which mailboxes are a member's, and which accounts are a mailbox's.

A mailbox is named by the hash that all spellings of its address share. It gets one account, but
sites that began with 1.0.0 may have several at one, such as name@ and name+1@. A member who
has moved has several mailboxes, and whatever names one of them holds for all.
"""

from collections import defaultdict
from collections.abc import Iterable
from itertools import permutations

from django.db.models import Q, QuerySet

from members.addresses import hash_address
from members.models import MailboxLink, Member


def linked_to(mailboxes: Iterable[str] | QuerySet) -> QuerySet:
    return MailboxLink.objects.filter(mailbox__in=mailboxes).values_list("other", flat=True)


def mailboxes_of(member: Member) -> list[str]:
    return [member.address_hash, *linked_to([member.address_hash])]


def naming(mailbox: str) -> Q:
    """For rows with an `address_hash`: those about this mailbox, or another of its holder's."""
    return Q(address_hash=mailbox) | Q(address_hash__in=linked_to([mailbox]))


def mailboxes_among(members: QuerySet[Member]) -> QuerySet:
    present = members.order_by().values_list("address_hash", flat=True)
    return present.union(linked_to(present))


def accounts_at(mailboxes: Iterable[str] | QuerySet) -> QuerySet[Member]:
    """With those that have moved away."""
    ids = Member.objects.values("pk")
    # A union, as PostgreSQL would read every member for an OR with a subquery.
    found = ids.filter(address_hash__in=mailboxes).union(ids.filter(address_hash__in=linked_to(mailboxes)))
    return Member.objects.filter(pk__in=found)


def holders_of(mailboxes: Iterable[str] | QuerySet) -> dict[str, list[int]]:
    """`accounts_at`, as the ids at each mailbox."""
    present = defaultdict(list)
    for mailbox, pk in accounts_at(mailboxes).values_list("address_hash", "pk"):
        present[mailbox].append(pk)
    holders = dict(present)
    for mailbox, other in MailboxLink.objects.filter(mailbox__in=mailboxes).values_list("mailbox", "other"):
        holders[mailbox] = holders.get(mailbox, []) + present[other]
    return holders


def link_mailboxes(mailboxes: Iterable[str]) -> None:
    links = (MailboxLink(mailbox=one, other=other) for one, other in permutations(set(mailboxes), 2))
    MailboxLink.objects.bulk_create(links, ignore_conflicts=True)


def account_for(email: str) -> Member | None:
    """The confirmed account that mail to this address would reach, be it under another spelling."""
    accounts = Member.objects.filter(address_hash=hash_address(email)).exclude(confirmed_at=None)
    return min(accounts.order_by("pk"), key=lambda account: account.email != email, default=None)
