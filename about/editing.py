"""Reading and changing what a member has said about themselves."""

from collections.abc import Collection, Mapping, Sequence
from datetime import timedelta
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q
from django.http import Http404
from django.utils import timezone
from django.utils.translation import gettext as _

from about.choices import LANGUAGES, LookingFor, from_bits, to_bits
from about.models import LONGEST_ANSWER, About, Pick, PromptAnswer, Topic
from common.limits import limit
from common.text import visible
from members.models import Member

# Without a limit, whoever ticked everything would see each match's whole list as "in common".
MOST_INTERESTS, MOST_LANGUAGES = 10, 6
MOST_PROMPTS = 3

Topics = dict[str, dict[int, Topic]]  # by kind, then by id


def topics_for(member: Member) -> Topics:
    """Those on offer, and the retired ones that this member has answered."""
    own = Q(pk__in=member.picks.values("topic")) | Q(pk__in=member.prompt_answers.values("topic"))
    topics = Topic.objects.filter(Q(retired=False) | own)
    return {kind: {topic.pk: topic for topic in topics if topic.kind == kind} for kind in Topic.Kind.values}


def said_by(member: Member) -> dict[str, Any]:
    """In the shape that `update_about` takes."""
    about = About.objects.filter(member=member).first() or About()
    picks = member.picks.order_by("topic").values_list("topic__kind", "topic", "option")
    return {
        "looking_for": from_bits(about.looking_for, LookingFor.values),
        "languages": from_bits(about.languages, LANGUAGES),
        "interests": [topic for kind, topic, _option in picks if kind == Topic.Kind.INTEREST],
        "questions": [
            {"question": topic, "option": option}
            for kind, topic, option in picks
            if kind == Topic.Kind.QUESTION
        ],
        "prompts": [{"prompt": one.topic_id, "text": one.text} for one in member.prompt_answers.all()],
    }


@transaction.atomic
def update_about(
    *,
    member: Member,
    looking_for: Collection[str] | None = None,
    languages: Collection[str] | None = None,
    interests: Collection[int] | None = None,
    questions: Sequence[Mapping[str, int]] | None = None,
    prompts: Sequence[Mapping[str, Any]] | None = None,
) -> None:
    """Replace each part that is given, or refuse them all. An empty part takes back what was said."""
    limit(member, "about", times=30, per=timedelta(minutes=1))
    if not member.lock():
        raise Http404
    about, topics = About.objects.get_or_create(member=member)[0], topics_for(member)
    if looking_for is not None:
        _check("looking_for", looking_for, LookingFor.values)
        about.looking_for = to_bits(
            [LookingFor.ANY] if LookingFor.ANY in looking_for else looking_for, LookingFor.values
        )
    if languages is not None:
        _check("languages", languages, LANGUAGES, most=MOST_LANGUAGES)
        before, about.languages = about.languages, to_bits(languages, LANGUAGES)
        if about.languages & ~before:
            about.languages_at = timezone.now()
    about.save()
    if interests is not None:
        _check("interests", interests, topics[Topic.Kind.INTEREST], most=MOST_INTERESTS)
        _replace_picks(member, Topic.Kind.INTEREST, dict.fromkeys(interests, 0))
    if questions is not None:
        sides = {one["question"]: one["option"] for one in questions}
        _check("questions", sides, topics[Topic.Kind.QUESTION])
        _check("questions", sides.values(), [0, 1])
        if any(sides[one["question"]] != one["option"] for one in questions):
            raise ValidationError({"questions": _("Choose one side of each question.")})
        _replace_picks(member, Topic.Kind.QUESTION, sides)
    if prompts is not None:
        _replace_prompts(member, _clean_prompts(prompts, topics[Topic.Kind.PROMPT]))


def _check(field: str, chosen: Collection[Any], offered: Collection[Any], most: int | None = None) -> None:
    if not set(chosen) <= set(offered):
        raise ValidationError({field: ValidationError(_("Choose from the list."), code="invalid_choice")})
    if most and len(set(chosen)) > most:
        words = _("You’ve chosen %(chosen)s, and the most is %(most)s.")
        counts = {"chosen": len(set(chosen)), "most": most}
        raise ValidationError({field: ValidationError(words % counts, code="too_many")})


def _replace_picks(member: Member, kind: Topic.Kind, options: dict[int, int]) -> None:
    """A pick that stays keeps its date, by which open matches tell whether to show it."""
    held = member.picks.filter(topic__kind=kind)
    member.picks.filter(pk__in=[one.pk for one in held if options.get(one.topic_id) != one.option]).delete()
    picks = [Pick(member=member, topic_id=topic, option=option) for topic, option in options.items()]
    Pick.objects.bulk_create(picks, ignore_conflicts=True)


def _clean_prompts(prompts: Sequence[Mapping[str, Any]], offered: Collection[int]) -> dict[int, str]:
    written = [(one["prompt"], text) for one in prompts if (text := visible(" ".join(one["text"].split())))]
    texts = dict(written)
    _check("prompts", texts, offered, most=MOST_PROMPTS)
    if len(texts) < len(written):
        raise ValidationError({"prompts": _("Choose a different prompt for each answer.")})
    if (length := max(map(len, texts.values()), default=0)) > LONGEST_ANSWER:
        words = _("One answer has %(length)s characters, and the most is %(longest)s.")
        counts = {"length": length, "longest": LONGEST_ANSWER}
        raise ValidationError({"prompts": ValidationError(words % counts, code="too_long")})
    return texts


def _replace_prompts(member: Member, texts: dict[int, str]) -> None:
    held = member.prompt_answers.all()
    held.filter(pk__in=[one.pk for one in held if texts.get(one.topic_id) != one.text]).delete()
    answers = [PromptAnswer(member=member, topic_id=topic, text=text) for topic, text in texts.items()]
    PromptAnswer.objects.bulk_create(answers, ignore_conflicts=True)
