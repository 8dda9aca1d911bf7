from typing import Any

from django import forms
from django.forms.boundfield import BoundField, BoundWidget
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from about.choices import LANGUAGES, LookingFor
from about.editing import MOST_PROMPTS, said_by, topics_for
from about.models import Topic
from common.forms import ActionForm
from common.long_text import LongTextField
from members.models import Member

LANGUAGES_IN_VIEW = 8


class AboutForm(ActionForm):
    """`clean` gathers the fields of each question and each prompt into `update_about`'s arguments."""

    looking_for = forms.MultipleChoiceField(
        label=_("What are you looking for?"),
        help_text=_("If you choose, you won’t be matched with anybody who wants only something else."),
        choices=LookingFor.choices,
        widget=forms.CheckboxSelectMultiple,
        required=False,
    )
    languages = forms.MultipleChoiceField(
        choices=LANGUAGES, widget=forms.CheckboxSelectMultiple, required=False
    )
    interests = forms.TypedMultipleChoiceField(
        coerce=int, widget=forms.CheckboxSelectMultiple, required=False
    )
    # These two only carry the action's refusals.
    questions = forms.Field(required=False)
    prompts = forms.Field(required=False)

    def __init__(self, data: QueryDict | None, *, member: Member) -> None:
        said, topics = said_by(member), topics_for(member)
        super().__init__(data, initial=said)
        self.fields["interests"].choices = _choices(topics[Topic.Kind.INTEREST])  # type: ignore[attr-defined]
        self.question_ids = list(topics[Topic.Kind.QUESTION])
        sides = {one["question"]: one["option"] for one in said["questions"]}
        for pk, question in topics[Topic.Kind.QUESTION].items():
            self.fields[f"question_{pk}"] = forms.TypedChoiceField(
                label=str(question),
                choices=[*enumerate(question.options), ("", _("Skip"))],
                coerce=int,
                empty_value=None,
                initial=sides.get(pk, ""),
                widget=forms.RadioSelect,
                required=False,
            )
        offered, written = topics[Topic.Kind.PROMPT], {one["prompt"]: one["text"] for one in said["prompts"]}
        self.first_prompts = [*written, *(pk for pk in offered if pk not in written)][:MOST_PROMPTS]
        for slot, pk in enumerate(self.first_prompts):
            self.fields[f"prompt_{slot}"] = forms.TypedChoiceField(
                label=_("Prompt"), choices=_choices(offered), coerce=int, initial=pk
            )
            self.fields[f"text_{slot}"] = LongTextField(
                label=_("Your answer"),
                initial=written.get(pk),
                widget=forms.Textarea({"rows": 2, "dir": "auto"}),
                required=False,
            )

    def language_boxes(self) -> tuple[list[BoundWidget], list[BoundWidget]]:
        """The first few and those that are ticked, then the rest by name."""
        boxes = list(self["languages"])
        rest = [box for box in boxes[LANGUAGES_IN_VIEW:] if not box.data["selected"]]
        return [box for box in boxes if box not in rest], sorted(rest, key=lambda box: str(box.choice_label))

    def question_fields(self) -> list[BoundField]:
        return [self[f"question_{pk}"] for pk in self.question_ids]

    def prompt_fields(self) -> list[tuple[BoundField, BoundField]]:
        return [(self[f"prompt_{slot}"], self[f"text_{slot}"]) for slot in range(len(self.first_prompts))]

    def clean(self) -> dict[str, Any]:
        given = self.cleaned_data
        sides = {pk: given.get(f"question_{pk}") for pk in self.question_ids}
        return {name: given.get(name) for name in ["looking_for", "languages", "interests"]} | {
            "questions": [{"question": pk, "option": side} for pk, side in sides.items() if side is not None],
            "prompts": [
                {"prompt": given.get(prompt.name), "text": given.get(text.name)}
                for prompt, text in self.prompt_fields()
            ],
        }


def _choices(topics: dict[int, Topic]) -> list[tuple[int, str]]:
    return [(pk, str(topic)) for pk, topic in topics.items()]
