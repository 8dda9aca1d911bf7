"""What the generated members do, and the demo's way of skipping the wait for a round."""

import uuid
from contextlib import suppress

import numpy as np
from django.core.exceptions import ValidationError
from django.db.models import Exists, OuterRef
from django.utils import timezone
from django.utils.translation import gettext as _

from chat.chats import inbox_for, state_of
from chat.messages import mark_read, send_message
from contours.maths.geometry.shape_model import gender_code
from matching.matches.answers import answer_match
from matching.matches.fetching import open_match_of, waiting_sides
from matching.matches.introductions import introduction_for
from matching.maths.simulation import coordinates, true_taste, yes_chance
from matching.models.matches import Answer, Match, Side
from matching.rounds.running import run_round
from matching.rounds.status import round_status
from members.models import Member, Pool
from mkq.demo.seeding import SEED

# A member who is left out gains priority, so a few rounds find a match for anybody who can have one.
MOST_ROUNDS = 4


def answer_matches() -> None:
    """Each other's by their simulated tastes. A visitor always gets a yes, so that they reach a chat."""
    unanswered = waiting_sides().filter(member__is_demo=True, answer="")
    for side in unanswered.select_related("member", "partner").order_by("partner__is_demo"):
        with suppress(ValidationError):  # the match has ended meanwhile
            answer_match(side=side, answer=Answer.YES if _says_yes(side) else Answer.NO)


def _says_yes(side: Side) -> bool:
    if not (them := introduction_for(side)) or not them.is_demo:
        return True
    z = coordinates(them.shown.at_rest[None], gender_code(them.gender))
    chance = yes_chance(true_taste(SEED, side.member_id).rating(z))[0]
    return bool(np.random.default_rng([SEED, side.pk]).random() < chance)


def reply_to_visitors() -> None:
    """Read what a visitor has written, and own up to being generated."""
    words = _(
        "Hello! I’m a generated demo member, so this is all that I can say. "
        "To try both ends of a chat, use the two ready logins."
    )
    for member in Member.objects.filter(is_demo=True, sides__partner__is_demo=False).distinct():
        for side in inbox_for(member):
            with suppress(ValidationError):  # the chat has ended meanwhile
                if (state := state_of(side)).read < state.newest:
                    mark_read(side=side, number=state.newest)
                    send_message(side=side, text=words, client_id=uuid.uuid5(side.match.public_id, "hello"))


def skip_to_a_match(*, visitor: Member | None) -> Side | None:
    """Move on to the next round, and if that leaves the visitor out, to the ones after."""
    for _round in range(MOST_ROUNDS):
        answer_matches()
        _pass_deadlines()
        for pool in Pool.objects.all():
            run_round(pool=pool)
        if visitor is None:
            return None
        if (side := open_match_of(visitor)) or not round_status(visitor).is_in:
            answer_matches()
            return side
    return None


def _pass_deadlines() -> None:
    """Every open match runs out, unless a visitor has yet to answer it."""
    undecided = Side.objects.filter(match=OuterRef("pk"), answer="", left_at=None)
    now = timezone.now()
    Match.objects.filter(~Exists(undecided), deadline__gt=now).update(deadline=now)
