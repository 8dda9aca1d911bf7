"""The lists that members choose from. No member's answers are shown here."""

from typing import Any

from django import forms
from django.contrib import admin
from django.core.exceptions import ValidationError
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from about.models import Topic


class TopicForm(forms.ModelForm[Topic]):
    """The kind is disabled and not left out, so that the constraints that name it are still checked."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["kind"].disabled = self.instance.pk is not None

    def clean_other(self) -> str:
        other: str = self.cleaned_data["other"]
        if other and other == self.cleaned_data.get("text"):
            raise ValidationError(_("The two choices have to differ."))
        if other and (other == self.instance.text or self.cleaned_data.get("text") == self.instance.other):
            raise ValidationError(
                _("Keep the choices in their order, or members’ answers would change sides.")
            )
        return other


@admin.register(Topic)
class TopicAdmin(admin.ModelAdmin):
    form = TopicForm
    fields = ["kind", "text", "other", "retired"]
    list_display = ["text", "other", "kind", "is_offered"]
    list_filter = ["kind", "retired"]
    search_fields = ["text", "other"]

    @admin.display(description=_("on offer"), boolean=True)
    def is_offered(self, topic: Topic) -> bool:
        return not topic.retired

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False  # retiring keeps the answers
