import re
from typing import Any

from django import forms

from common.text import visible


class LongTextField(forms.CharField):
    """Text of several lines. A browser posts each line break as two characters, and it counts as one."""

    widget = forms.Textarea({"rows": 4})

    def to_python(self, value: Any) -> str | None:
        return super().to_python(value and visible(re.sub("\r\n?", "\n", value)))

    def widget_attrs(self, widget: forms.Widget) -> dict[str, Any]:
        # Given `maxlength`, a browser cuts a paste short without a word, and counts an emoji as two.
        return {name: value for name, value in super().widget_attrs(widget).items() if name != "maxlength"}
