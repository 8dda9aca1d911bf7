import re
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils.dates import WEEKDAYS
from django.utils.translation import gettext_lazy as _

from common.text import visible
from matching.models.rounds import Schedule
from matching.rounds.schedule import clean_dates
from members.models.member import time_zones

# Not 03/04/2027, which is one day in London and another in Boston.
PLAIN_FORMATS = ["%Y-%m-%d", "%d.%m.%Y", "%d %B %Y", "%d %b %Y"]


class DatesField(forms.Field):
    widget = forms.Textarea({"rows": 3, "cols": 24})

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list) else value

    def to_python(self, value: Any) -> list[str]:
        typed = (" ".join(part.split()) for part in re.split(r"[\n,;]", visible(value or "")))
        return [self._date(part) for part in typed if part]

    def _date(self, typed: str) -> str:
        try:
            return forms.DateField(input_formats=PLAIN_FORMATS).clean(typed).isoformat()
        except ValidationError:
            message = _("Write “%(typed)s” as year, month and day, such as 2027-02-14.")
            raise ValidationError(message % {"typed": typed}) from None


class ScheduleForm(forms.ModelForm):
    days = forms.TypedMultipleChoiceField(
        label=_("Days"),
        choices=WEEKDAYS.items(),
        coerce=int,
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text=_("Every week. With no day, rounds run only on the dates below, or when you start them."),
    )
    dates = DatesField(
        label=_("Also on these dates"),
        required=False,
        help_text=_("One on each line, such as 2027-02-14. They run at the time below."),
    )
    no_rounds_until = forms.DateField(
        label=_("No rounds until"),
        required=False,
        widget=forms.DateInput({"type": "date"}, "%Y-%m-%d"),
        help_text=_("For a holiday, or the weeks before a launch. A round may run on this day itself."),
    )
    time = forms.TimeField(label=_("Time"), widget=forms.TimeInput({"type": "time"}, "%H:%M"))
    time_zone = forms.ChoiceField(
        label=_("Time zone"), choices=lambda: [(z, z) for z in sorted(time_zones())]
    )

    def clean(self) -> dict[str, Any]:
        typed = self.cleaned_data
        if not self.errors:
            names = ["dates", "no_rounds_until", "time_zone"]
            clean_dates(Schedule(pk=self.instance.pk, **{name: typed[name] for name in names}))
        return typed
