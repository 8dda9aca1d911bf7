"""Unmatching and blocking. The other member cannot tell the two apart, nor either from a no."""

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from chat.nudges import announce_end
from matching.matches.answers import leave_match, lock_matches
from matching.models.matches import Side
from members.blocks import add_blocks
from members.mailboxes import accounts_at
from members.models import Block, Member
from safety.models import Departure


def partners_hash(side: Side) -> str:
    """The hash of the partner's address, which for a time outlasts their account."""
    if partner := side.partner or Departure.objects.filter(side=side).first():
        return partner.address_hash
    raise ValidationError(
        _("They erased their account some time ago, and nothing of it is left."), code="gone"
    )


@transaction.atomic
def unmatch(*, side: Side) -> None:
    leave_match(side=side)
    announce_end(side=side)


@transaction.atomic
def block(*, side: Side) -> None:
    """Unmatch, and never meet that mailbox again. Chats with any other account at it end too."""
    lock_matches(member=side.member)
    address_hash = partners_hash(side)
    add_blocks(member=side.member, address_hashes=[address_hash], kind=Block.Kind.BLOCKED)
    Side.objects.filter(pk=side.pk, blocked_at=None).update(blocked_at=timezone.now())
    unmatch(side=side)
    chats = _under_way(side.member).exclude(match__mutual_at=None)
    for other in chats.filter(partner__in=accounts_at([address_hash])):
        unmatch(side=other)


@transaction.atomic
def leave_all_matches(*, member: Member, by_ban: bool = False) -> None:
    lock_matches(member=member)
    for side in _under_way(member):
        Side.objects.filter(pk=side.pk).update(left_by_ban=by_ban)
        unmatch(side=side)


def _under_way(member: Member) -> QuerySet[Side]:
    alive = Q(match__mutual_at__isnull=False) | Q(match__deadline__gt=timezone.now())
    return Side.objects.filter(alive, member=member, left_at=None, match__ended_at=None).order_by("match")
