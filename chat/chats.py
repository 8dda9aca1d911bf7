"""Fetching chats, and what a member may know of each."""

from functools import cache
from typing import Any, NamedTuple
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db.models import Case, Count, Exists, OuterRef, QuerySet, Subquery, TextChoices, Value, When
from django.db.models.functions import Coalesce, Left
from django.http import Http404
from django.utils.translation import gettext as _

from chat.models import Message, Seat
from chat.prepared import Prepared, slot
from matching.matches.fetching import match_for
from matching.models.matches import Match, Side, chatting
from members.models import Member

PREVIEW = 120


class Swap(TextChoices):
    """How far the swap of contact details has come, as one member sees it."""

    NONE = "none"
    WAITING = "waiting"  # the member has offered
    ASKED = "asked"  # the partner has
    DONE = "done"


class Ended(ValidationError):
    def __init__(self) -> None:
        super().__init__(_("This chat has ended."), code="ended")


def chat_for(viewer: Member, public_id: UUID) -> Side:
    """The viewer's side of a match that had two yeses. It may since have ended."""
    side = match_for(viewer, public_id)
    if side.match.mutual_at is None:
        raise Http404
    return side


def running(sides: QuerySet[Side]) -> QuerySet[Side]:
    return sides.filter(chatting("match__"))


@Prepared
def _lock() -> QuerySet[Match, Any]:
    return Match.objects.filter(chatting(), pk=slot("match")).select_for_update(no_key=True).values_list("pk")


def lock_chat(side: Side) -> None:
    """Take turns with the partner, and with whatever ends the chat. Refuse if it has ended."""
    if not _lock.rows(match=side.match_id):
        raise Ended


def _newest(field: Any) -> Subquery:
    return Subquery(
        Message.objects.filter(match=OuterRef("match")).order_by("-number").values_list(field)[:1]
    )


def _unread() -> Coalesce:
    unread = Message.objects.filter(
        match=OuterRef("match"), sender=OuterRef("partner"), number__gt=Coalesce(OuterRef("seat__read"), 0)
    )
    return Coalesce(Subquery(unread.values("match").annotate(count=Count("*")).values("count")), 0)


def _partners_seat() -> QuerySet[Seat]:
    return Seat.objects.filter(side__match=OuterRef("match"), side__member=OuterRef("partner"))


def _swap() -> Case:
    return Case(
        When(match__swapped_at__isnull=False, then=Value(Swap.DONE.value)),
        When(seat__contact__gt="", then=Value(Swap.WAITING.value)),
        When(Exists(_partners_seat().filter(contact__gt="")), then=Value(Swap.ASKED.value)),
        default=Value(Swap.NONE.value),
    )


@Prepared
def _unread_by_chat() -> QuerySet[Side, Any]:
    return running(Side.objects.filter(member=slot("member"))).values_list(_unread())


def unread_count(member: Member) -> int:
    return sum(count for (count,) in _unread_by_chat.rows(member=member.pk))


@cache
def _inboxes() -> QuerySet[Side]:
    """Built once, as the subqueries are slow to build. It is only ever copied, never run."""
    shown = [
        "member",
        "match__public_id",
        "match__mutual_at",
        "partner__display_name",
        "partner__look",
        "partner__contour__packed",
    ]
    sides = running(Side.objects.select_related("match", "partner__contour")).only(*shown)
    sides = sides.annotate(
        unread=_unread(),
        swap=_swap(),
        last_text=_newest(Left("text", PREVIEW)),
        last_sender_id=_newest("sender"),
        active_at=Coalesce(_newest("sent_at"), "match__mutual_at"),
    )
    return sides.order_by("-active_at", "-pk")


def inbox_for(member: Member) -> QuerySet[Side]:
    """Running chats, the latest activity first."""
    return _inboxes().filter(member=member)


class State(NamedTuple):
    """A running chat as one member may know it."""

    newest: int
    read: int
    partner_read: int
    contact: str | None
    partner_offered: bool
    partner_contact: str | None

    @classmethod
    def from_row(cls, row: tuple[Any, ...]) -> "State":
        newest, read, partner_read, contact, partner_offered, partner_contact = row
        return cls(
            newest or 0, read or 0, partner_read or 0, contact or None, bool(partner_offered), partner_contact
        )


def state_query() -> QuerySet[Side, Any]:
    """One row for `State.from_row`, or none once the chat has ended."""
    theirs = _partners_seat()
    return running(Side.objects.filter(pk=slot("side"))).values_list(
        _newest("number"),
        "seat__read",
        Case(When(member__chat_preference__read_marks=False, then=None), default=theirs.values("read_shown")),
        "seat__contact",
        Exists(theirs.filter(contact__gt="")),
        Case(When(match__swapped_at__isnull=False, then=theirs.values("contact"))),
    )


_state = Prepared(state_query)


def state_of(side: Side) -> State:
    if rows := _state.rows(side=side.pk):
        return State.from_row(rows[0])
    raise Ended
