"""The never-match list. Whatever it answers depends on the member's own list and nothing else."""

from datetime import timedelta

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from common.limits import limit
from matching.matches.answers import lock_matches
from matching.matches.fetching import waiting_sides
from members.addresses import hash_address
from members.blocks import add_blocks
from members.mailboxes import mailboxes_of
from members.models import Block, Member
from safety.pasted import Pasted, read_addresses

# A list that could hold everybody but one person would tell whether that person is a member.
LONGEST_LIST = 200
LONGEST_PASTE = 30_000


def list_of(member: Member) -> QuerySet[Block]:
    return Block.objects.filter(member=member, kind=Block.Kind.LISTED)


@transaction.atomic
def list_addresses(*, member: Member, text: str) -> Pasted:
    """Add every address in `text`, or none. One that is the member's open match ends it like a no."""
    pasted, hashes = _read(member, text)
    lock_matches(member=member)
    listed = set(list_of(member).values_list("address_hash", flat=True))
    if len(listed | hashes) > LONGEST_LIST:
        message = _(
            "The list holds %(most)s addresses. You have room for %(room)s more, and these are %(new)s."
        )
        counts = {"most": LONGEST_LIST, "room": LONGEST_LIST - len(listed), "new": len(hashes - listed)}
        raise ValidationError(message % counts, code="list_full")
    add_blocks(member=member, address_hashes=hashes, kind=Block.Kind.LISTED)
    open_sides = waiting_sides().filter(member=member, left_at=None)
    partners = Member.objects.filter(pk__in=open_sides.values("partner"))
    theirs = {mailbox for partner in partners for mailbox in mailboxes_of(partner)}
    add_blocks(member=member, address_hashes=hashes & theirs, kind=Block.Kind.HIDDEN)
    open_sides.update(listed_at=timezone.now())
    return pasted


def unlist_addresses(*, member: Member, text: str) -> int:
    """Take the addresses in `text` off the list, and count those that were on it."""
    _pasted, hashes = _read(member, text)
    return list_of(member).filter(address_hash__in=hashes).delete()[0]


def clear_list(*, member: Member) -> None:
    list_of(member).delete()


def _read(member: Member, text: str) -> tuple[Pasted, set[str]]:
    limit(member, "never-match", times=30, per=timedelta(hours=1))
    pasted = read_addresses(text)
    return pasted, set(map(hash_address, pasted.addresses))
