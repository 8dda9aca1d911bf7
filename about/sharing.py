"""What one member may see of what another has said, and the ways to begin that follow from it."""

from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import NamedTuple

from django.db.models import Exists, OuterRef
from django.utils.translation import gettext as _

from about.choices import LANGUAGES, LookingFor, from_bits
from about.models import About, Pick, PromptAnswer, Topic

FEWEST_OPENERS, MOST_OPENERS = 3, 4


class Opener(NamedTuple):
    """A first message to send, or a prompt to answer in one's own words."""

    text: str = ""
    prompt: PromptAnswer | None = None


@dataclass(frozen=True)
class AboutThem:
    """Each part is read when it is first asked for.

    Before two yeses, only what both had said when they were matched counts as shared. Otherwise a member
    could try every interest in turn, and read their match's whole list off the card.
    """

    viewer_id: int
    partner_id: int
    matched_at: datetime
    mutual: bool

    @cached_property
    def _abouts(self) -> tuple[About, About]:
        found = About.objects.in_bulk([self.viewer_id, self.partner_id])
        return found.get(self.viewer_id, About()), found.get(self.partner_id, About())

    @cached_property
    def _shared(self) -> list[Pick]:
        picks = Pick.objects.all() if self.mutual else Pick.objects.filter(created_at__lte=self.matched_at)
        own = picks.filter(member=self.viewer_id, topic=OuterRef("topic"), option=OuterRef("option"))
        return list(
            picks.filter(Exists(own), member=self.partner_id).select_related("topic").order_by("topic")
        )

    def _shared_of(self, kind: Topic.Kind) -> list[str]:
        return [pick.topic.options[pick.option] for pick in self._shared if pick.topic.kind == kind]

    @property
    def looking_for(self) -> list[LookingFor]:
        return [LookingFor(value) for value in from_bits(self._abouts[1].looking_for, LookingFor.values)]

    @property
    def languages(self) -> list[str]:
        own, theirs = self._abouts
        if not self.mutual and max(own.languages_at, theirs.languages_at) > self.matched_at:
            return []
        return [str(LANGUAGES[code]) for code in from_bits(own.languages & theirs.languages, LANGUAGES)]

    @property
    def interests(self) -> list[str]:
        return self._shared_of(Topic.Kind.INTEREST)

    @property
    def choices(self) -> list[str]:
        return self._shared_of(Topic.Kind.QUESTION)

    @cached_property
    def prompts(self) -> list[PromptAnswer]:
        """Free text, which could name its writer, waits for two yeses."""
        answers = PromptAnswer.objects.filter(member=self.partner_id).select_related("topic")
        return list(answers) if self.mutual else []

    @property
    def openers(self) -> list[Opener]:
        """Their prompts first, then what the two share, and stock questions only to fill up."""
        if not self.mutual:
            return []
        on_interest = _("“%(interest)s” is on both our lists. What got you into it?")
        on_choice = _("We both chose “%(choice)s”. Was it a close call?")
        on_interests = [on_interest % {"interest": interest} for interest in self.interests]
        on_choices = [on_choice % {"choice": choice} for choice in self.choices]
        shared = [*on_interests[:1], *on_choices[:1], *on_interests[1:2]]
        openers = [*(Opener(prompt=answer) for answer in self.prompts), *map(Opener, shared)]
        stock = [
            _("Does your contour look like you?"),
            _("What’s the best part of your week?"),
            _("What’s your ideal Sunday?"),
        ]
        return openers[:MOST_OPENERS] + [
            Opener(text) for text in stock[: max(0, FEWEST_OPENERS - len(openers))]
        ]
