"""What operators may know of who got matches in a round, and what they can do about it."""

from typing import Any, NamedTuple

from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from matching.models.rounds import Reason, Round
from matching.rounds.schedule import schedule_of
from members.models import Member

# Whom a member seeks is private, and in a smaller group a count would point at them.
SMALLEST_GROUP = 5


def supply_of(round_: Round) -> list[dict[str, Any]]:
    """A small group has no row, and as another row's partners it reads the same as an empty one."""
    return [
        row if row["partners"] >= SMALLEST_GROUP else row | {"partners": None, "wanted": None}
        for row in round_.supply
        if row["members"] >= SMALLEST_GROUP
    ]


def members_with(round_: Round) -> dict[str, int]:
    """How many of the eligible got no match, one, or more."""
    more = sum(round_.match_counts[2:])
    return {"none": round_.eligible - round_.matched, "one": round_.matched - more, "more": more}


class Place(NamedTuple):
    """A page of the admin."""

    label: Any
    url: str
    permission: str


def _places(pool_id: int) -> dict[str, Place]:
    schedule = reverse("admin:matching_schedule_change", args=[schedule_of(pool_id).pk])
    return {
        "members": Place(_("Members"), reverse("admin:members_member_changelist"), "members.view_member"),
        "decisions": Place(
            _("Decisions"), reverse("admin:safety_decision_changelist"), "safety.view_decision"
        ),
        "pool": Place(
            _("The pool"), reverse("admin:members_pool_change", args=[pool_id]), "members.view_pool"
        ),
        "hours": Place(_("Hours to answer"), f"{schedule}#id_match_hours", "matching.view_schedule"),
        "matches": Place(
            _("Matches for each member"), f"{schedule}#id_matches_each", "matching.view_schedule"
        ),
        "run": Place(
            _("Run now…"), reverse("admin:matching_round_start", args=[pool_id]), "matching.run_round"
        ),
    }


UNFINISHED = _("Only they can finish joining. An announcement before the round helps."), "members"
MORE_MEMBERS = _("New members would help. So would sharing the pool with another community."), "pool"
WIDER_AGES = _("They are told that a wider age range may help. So would a larger pool."), "pool"
MORE_MATCHES = _("Allow more matches each, or invite more of the scarce side."), "matches"
REMEDIES = {
    Reason.UNCONFIRMED: UNFINISHED,
    Reason.RESTRICTED: (_("A moderator can lift a suspension or a ban."), "decisions"),
    Reason.PAUSED_BY_ADMIN: (_("An admin can lift the pause."), "members"),
    Reason.PAUSED: (_("Only they can resume."), "members"),
    Reason.NO_CONTOUR: UNFINISHED,
    Reason.FEW_RATINGS: UNFINISHED,
    Reason.OPEN_MATCH: (_("Let matches run out before the next round begins."), "hours"),
    Reason.NO_GENDER: MORE_MEMBERS,
    Reason.ALL_MET: MORE_MEMBERS,
    Reason.NO_AGE: WIDER_AGES,
    Reason.NO_COMMON_GROUND: MORE_MEMBERS,
    Reason.PARTNERS_FULL: MORE_MATCHES,
    Reason.WITHDRAWN: (_("They have priority in the next round."), "run"),
    Reason.NARROW_FILTERS: WIDER_AGES,
    Reason.NO_PARTNER: MORE_MATCHES,
}


class Remedy(NamedTuple):
    advice: Any
    place: Place | None


def remedies_for(viewer: Member, round_: Round) -> list[Remedy]:
    """One for each of `round_.reasons`. It links only to a page that the viewer may open."""
    places = {
        name: place for name, place in _places(round_.pool_id).items() if viewer.has_perm(place.permission)
    }
    found = (REMEDIES[reason] for reason in Reason if reason in round_.left_out)
    return [Remedy(advice, places.get(name)) for advice, name in found]
