from typing import Any

from django import forms
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from common.forms import ActionForm
from members.ages import ages_around
from members.heights import parse_height
from members.models import Gender
from members.models.member import MOST_MATCHES, OLDEST, YOUNGEST, age_on, validate_birth_date

SOUGHT = [(Gender.WOMAN, _("Women")), (Gender.MAN, _("Men")), (Gender.NONBINARY, _("Non-binary people"))]


class HeightField(forms.CharField):
    def clean(self, value: Any) -> int | None:
        typed = super().clean(value)
        return parse_height(typed) if typed else None


class ProfileForm(ActionForm):
    display_name = forms.CharField(
        label=_("Your name"),
        max_length=40,
        help_text=_("Shown only after you have both said yes."),
        widget=forms.TextInput({"autocomplete": "given-name", "dir": "auto"}),
    )
    birth_date = forms.DateField(
        label=_("Birth date"),
        help_text=_("Matches see your age, never the date."),
        validators=[validate_birth_date],
        input_formats=["%Y-%m-%d"],
        error_messages={"invalid": _("Give the date as year-month-day, like 2003-04-25.")},
        widget=forms.DateInput({"type": "date", "autocomplete": "bday"}, format="%Y-%m-%d"),
    )
    gender = forms.ChoiceField(label=_("You are"), choices=Gender.choices, widget=forms.RadioSelect)
    seeks = forms.MultipleChoiceField(
        label=_("You’d like to meet"),
        choices=SOUGHT,
        error_messages={"required": _("Choose at least one.")},
        widget=forms.CheckboxSelectMultiple,
    )
    age_min = forms.IntegerField(label=_("From age"), required=False, min_value=YOUNGEST, max_value=OLDEST)
    age_max = forms.IntegerField(label=_("To age"), required=False, min_value=YOUNGEST, max_value=OLDEST)
    most_matches = forms.TypedChoiceField(
        label=_("Matches in a round"),
        required=False,
        coerce=int,
        empty_value=None,
        choices=lambda: [
            ("", _("As many as the round can give")),
            *((n, _("At most %(count)d") % {"count": n}) for n in range(1, MOST_MATCHES + 1)),
        ],
        help_text=_("Fewer are quicker to answer, but less likely to bring a chat."),
    )
    height_cm = HeightField(
        label=_("Height"), required=False, max_length=30, help_text=_("Like 175 cm or 5′9″.")
    )
    time_zone = forms.CharField(
        label=_("Time zone"),
        required=False,
        widget=forms.TextInput({"list": "time-zones", "autocomplete": "off"}),
    )

    def clean(self) -> dict[str, Any]:
        typed = self.cleaned_data
        if born := typed.get("birth_date"):
            youngest, oldest = ages_around(age_on(timezone.localdate(), born))
            typed["age_min"] = typed.get("age_min") or youngest
            typed["age_max"] = typed.get("age_max") or oldest
        return typed

    @property
    def is_too_young(self) -> bool:
        return self.has_error("birth_date", "too_young")
