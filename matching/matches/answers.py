"""Opening, answering and leaving a match."""

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Exists, F, OuterRef
from django.utils import timezone
from django.utils.translation import gettext as _

from matching.models.matches import Answer, Match, Side
from matching.models.tastes import Taste
from members.blocks import blocked_between
from members.models import Member
from notifications.models import Notice
from notifications.outbox import notify


def mark_opened(*, side: Side) -> None:
    if side.opened_at is None:
        side.opened_at = timezone.now()
        Side.objects.filter(pk=side.pk, opened_at=None).update(opened_at=side.opened_at)


@transaction.atomic
def answer_match(*, side: Side, answer: Answer) -> None:
    """Say yes or no. The answer can be changed for as long as the match is open."""
    _lock(side)
    if side.stage == Side.Stage.MUTUAL and answer == Answer.YES:
        return  # a retry
    if side.stage != Side.Stage.OPEN:
        raise ValidationError(_("This match is no longer taking answers."), code="closed")
    now = timezone.now()
    side.answer, side.answered_at, side.opened_at = answer, now, side.opened_at or now
    side.saw_exact = bool(side.partner and side.partner.shows_exact)
    side.save(update_fields=["answer", "answered_at", "opened_at", "saw_exact"])
    Taste.objects.filter(pk=side.member_id).update(answers=F("answers") + 1)  # so it is fitted again
    _open_chat_if_mutual(side)


def open_held_chats() -> None:
    """Two yeses open no chat while either member is suspended. They do once that is over, if in time."""
    yeses = Side.objects.filter(answer=Answer.YES, left_at=None)
    theirs = yeses.filter(match=OuterRef("match"), member=OuterRef("partner"))
    held = yeses.filter(
        Exists(theirs), member=F("match__first"), match__mutual_at=None, match__deadline__gt=timezone.now()
    )
    for side in held.order_by("match"):
        with transaction.atomic():
            _lock(side)
            if side.stage == Side.Stage.OPEN and side.member.in_good_standing:
                _open_chat_if_mutual(side)


def _open_chat_if_mutual(side: Side) -> None:
    if side.answer == Answer.YES and _is_returned(side):
        side.match.mutual_at = timezone.now()
        side.match.save(update_fields=["mutual_at"])
        both = [side.member_id, side.partner_id]
        notify(member_ids=filter(None, both), kind=Notice.Kind.MUTUAL, key=str(side.match_id))


def _is_returned(side: Side) -> bool:
    theirs = Side.objects.filter(match=side.match, member=side.partner, answer=Answer.YES, left_at=None)
    return (
        side.partner is not None
        and side.partner.in_good_standing
        and theirs.exists()
        and not blocked_between(side.member, side.partner)
    )


@transaction.atomic
def leave_match(*, side: Side) -> None:
    """End a chat for both. Before two yeses, the other member sees only silence until the deadline."""
    _lock(side)
    side.left_at = side.left_at or timezone.now()
    side.save(update_fields=["left_at"])
    if side.match.is_chatting:
        side.match.ended_at = side.left_at
        side.match.save(update_fields=["ended_at"])


def lock_matches(*, member: Member) -> bool:
    """For work on several of a member's matches. Says whether the member still exists.

    Locks are taken in one order everywhere: the member, matches by id, then what hangs from them.
    """
    exists = member.lock()
    matches = Match.objects.filter(pk__in=member.sides.values("match")).order_by("pk")
    list(matches.select_for_update(no_key=True).values_list("pk"))
    return exists


def _lock(side: Side) -> None:
    """Take turns with the other member, so that two yeses at the same instant see each other."""
    side.match = Match.objects.select_for_update(no_key=True).get(pk=side.match_id)
    side.refresh_from_db(fields=["answer", "left_at"])
