"""The form that calls an action, and how forms are drawn."""

from collections.abc import Callable
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.forms.renderers import TemplatesSetting
from django.http import HttpRequest, QueryDict


class Renderer(TemplatesSetting):
    form_template_name = "forms/form.html"
    field_template_name = "forms/field.html"


class ActionForm(forms.Form):
    """A form whose fields are an action's keyword arguments."""

    result: Any

    def run(self, action: Callable[..., Any], /, **known: Any) -> bool:
        """Whether the action was carried out. Its refusal is shown on the form."""
        if self.is_valid():
            try:
                self.result = action(**known, **self.cleaned_data)
            except ValidationError as error:
                self.add_error(None, error)
        return self.is_valid()


def posted(request: HttpRequest) -> QueryDict | None:
    """Unlike `request.POST or None`, this binds a form that has no fields."""
    return request.POST if request.method == "POST" else None
