import uuid

from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext

from common.text import validate_visible
from members.models import Member

LONGEST_ANSWER = 150


def translated(text: str) -> str:
    """A default topic in the reader's language. An organiser's own words stay as they are."""
    return pgettext("topic", text)


class Topic(models.Model):
    """An interest, a this-or-that question or a prompt. Answers point at the row, and not at its words."""

    class Kind(models.TextChoices):
        INTEREST = "interest", _("Interest")
        QUESTION = "question", _("This or that")
        PROMPT = "prompt", _("Written prompt")

    kind = models.CharField(_("kind"), max_length=8, choices=Kind)
    text = models.CharField(
        _("wording"),
        max_length=60,
        validators=[validate_visible],
        help_text=_(
            "Members’ answers stay when you reword it. To ask something else, retire it and add another."
        ),
    )
    other = models.CharField(
        _("or"),
        max_length=60,
        blank=True,
        validators=[validate_visible],
        help_text=_("The second choice of a this-or-that question."),
    )
    retired = models.BooleanField(
        _("retired"), default=False, help_text=_("It is no longer offered. Those who have answered keep it.")
    )

    class Meta:
        ordering = ["pk"]
        default_permissions = ["add", "change", "view"]
        verbose_name = _("interest, question or prompt")
        verbose_name_plural = _("interests, questions and prompts")
        constraints = [
            models.CheckConstraint(
                condition=Q(kind="question", other__gt="") | (~Q(kind="question") & Q(other="")),
                name="only_questions_have_two_choices",
                violation_error_message=_(
                    "A this-or-that question needs two choices, and nothing else has a second."
                ),
            ),
            models.UniqueConstraint(
                fields=["kind", "text", "other"],
                name="one_topic_per_wording",
                violation_error_message=_("That is on the list already."),
            ),
        ]

    def __str__(self) -> str:
        if self.text and self.other:
            return _("%(this)s, or %(that)s?") % {"this": self.options[0], "that": self.options[1]}
        return translated(self.text)

    @property
    def options(self) -> list[str]:
        """What can be picked: an interest itself, or either side of a question."""
        return [translated(text) for text in (self.text, self.other) if text]


class About(models.Model):
    """A member has one from the first time that they save the page, even with nothing filled in."""

    member = models.OneToOneField(Member, models.CASCADE, primary_key=True, related_name="about")
    # Bits, as in choices.py. 0 means that the member has not said.
    looking_for = models.PositiveSmallIntegerField(default=0)
    languages = models.PositiveBigIntegerField(default=0)
    languages_at = models.DateTimeField(default=timezone.now)  # when one was last added

    def __str__(self) -> str:
        return f"About {self.pk}"


class Pick(models.Model):
    """An interest that a member has, or their side of a question."""

    member = models.ForeignKey(Member, models.CASCADE, related_name="picks", db_index=False)
    topic = models.ForeignKey(Topic, models.PROTECT, related_name="+", db_index=False)
    option = models.PositiveSmallIntegerField(default=0)  # a place in the topic's options
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["member", "topic"], name="one_pick_per_topic"),
            models.CheckConstraint(condition=Q(option__lte=1), name="this_or_that"),
        ]

    def __str__(self) -> str:
        return f"Pick {self.pk}"


class PromptAnswer(models.Model):
    """What a member wrote under a prompt. New words make a new row, so an id always means the same words."""

    public_id = models.UUIDField(default=uuid.uuid4, unique=True)
    member = models.ForeignKey(Member, models.CASCADE, related_name="prompt_answers", db_index=False)
    topic = models.ForeignKey(Topic, models.PROTECT, related_name="+", db_index=False)
    text = models.CharField(max_length=LONGEST_ANSWER)

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["member", "topic"], name="one_answer_per_prompt")]

    def __str__(self) -> str:
        return f"Prompt answer {self.pk}"
