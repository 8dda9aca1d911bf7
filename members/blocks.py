"""A block holds between two mailboxes, whichever accounts they have, now or later."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import chain, islice, product

from django.db.models import Q, QuerySet
from django.db.models.functions import Coalesce

from members.mailboxes import accounts_at, holders_of, mailboxes_among, mailboxes_of
from members.models import Block, Member

BATCH = 10_000


def add_blocks(*, member: Member, address_hashes: Iterable[str], kind: Block.Kind) -> None:
    blocks = (Block(member=member, address_hash=address_hash, kind=kind) for address_hash in address_hashes)
    Block.objects.bulk_create(blocks, ignore_conflicts=True)


def blocks_by(member: Member) -> QuerySet[Block]:
    """With those of any other account at their mailbox, erased or not."""
    return Block.objects.filter(_by(member))


def blocked_between(one: Member, other: Member) -> bool:
    """Nothing that a member can see may depend on this, unless it looks the same as a no."""
    return Block.objects.filter(
        (_by(one) & Q(address_hash__in=mailboxes_of(other)))
        | (_by(other) & Q(address_hash__in=mailboxes_of(one)))
    ).exists()


def _by(member: Member) -> Q:
    mailboxes = mailboxes_of(member)
    return Q(member__in=accounts_at(mailboxes)) | Q(left_by__in=mailboxes)


def blocked_pairs(among: QuerySet[Member], *, since: datetime | None = None) -> Iterator[tuple[int, int]]:
    """The ids of all who have a block between them, or a new one, where it names one of `among`."""
    blocks = Block.objects.filter(address_hash__in=mailboxes_among(among))
    if since:
        blocks = blocks.filter(created_at__gte=since)
    rows = blocks.values_list(Coalesce("member__address_hash", "left_by"), "address_hash").iterator(BATCH)
    holders: dict[str, list[int]] = {}
    while batch := list(islice(rows, BATCH)):
        if unknown := set(chain.from_iterable(batch)) - holders.keys():
            holders |= {mailbox: [] for mailbox in unknown} | holders_of(unknown)
        for by, named in batch:
            yield from product(holders[by], holders[named])


def leave_blocks_behind(*, member: Member) -> None:
    """Ahead of erasure, hand their blocks of matches to their mailbox. The never-match list goes."""
    Block.objects.bulk_create(
        Block(left_by=mailbox, address_hash=block.address_hash, kind=block.kind, created_at=block.created_at)
        for block in member.blocks.filter(kind=Block.Kind.BLOCKED)
        for mailbox in mailboxes_of(member)
    )
