"""What the generated members do, and the demo's way of skipping the wait for a round."""

import uuid
from contextlib import suppress

from django.core.exceptions import ValidationError
from django.db.models import Exists, OuterRef
from django.utils import timezone
from django.utils.translation import gettext as _

from chat.chats import inbox_for, state_of
from chat.messages import mark_read, send_message
from matching.matches.answers import answer_match
from matching.matches.fetching import waiting_sides
from matching.matches.hand import hand_of
from matching.models.matches import Answer, Match, Side
from matching.rounds.running import run_round
from matching.rounds.status import round_status
from members.models import Member, Pool
from mkq.demo.answering import answer_each_other

# A member who is left out gains priority, so a few rounds find a match for anybody who can have one.
MOST_ROUNDS = 4


def answer_matches() -> None:
    """Each other's by their simulated tastes. A visitor always gets a yes, so that they reach a chat."""
    answer_each_other(waiting_sides())
    for side in waiting_sides().filter(member__is_demo=True, partner__is_demo=False, answer=""):
        with suppress(ValidationError):  # the match has ended meanwhile
            answer_match(side=side, answer=Answer.YES)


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


def skip_to_a_match(*, visitor: Member | None) -> bool:
    """Run a round, and more while they leave the visitor out. Says whether the visitor has one to answer."""
    answer_matches()
    for _round in range(MOST_ROUNDS):
        _pass_deadlines()
        for pool in Pool.objects.all():
            run_round(pool=pool)
        answer_matches()
        if visitor and hand_of(visitor).to_answer:
            return True
        if visitor is None or not round_status(visitor).is_in:
            break
    return False


def _pass_deadlines() -> None:
    """Every open match runs out, unless a visitor has yet to answer it."""
    undecided = Side.objects.filter(match=OuterRef("pk"), answer="", left_at=None)
    now = timezone.now()
    Match.objects.filter(~Exists(undecided), deadline__gt=now).update(deadline=now)
