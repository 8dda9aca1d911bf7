from django.db.models import Q

from members.models import Block, Member


def blocked_between(one: Member, other: Member) -> bool:
    return Block.objects.filter(
        Q(member=one, address_hash=other.address_hash) | Q(member=other, address_hash=one.address_hash)
    ).exists()
