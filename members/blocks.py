from collections.abc import Iterable

from django.db.models import Q

from members.models import Block, Member


def add_blocks(*, member: Member, address_hashes: Iterable[str], kind: Block.Kind) -> None:
    blocks = (Block(member=member, address_hash=address_hash, kind=kind) for address_hash in address_hashes)
    Block.objects.bulk_create(blocks, ignore_conflicts=True)


def blocked_between(one: Member, other: Member) -> bool:
    """Nothing that a member can see may depend on this, unless it looks the same as a no."""
    return Block.objects.filter(
        Q(member=one, address_hash=other.address_hash) | Q(member=other, address_hash=one.address_hash)
    ).exists()
