from typing import Any

from django import forms
from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from common.admin import ReadOnlyAdmin
from common.long_text import LongTextField
from common.text import visible
from organiser.documents import Document, draft_of
from organiser.logo import replace_logo
from organiser.look_form import LookForm
from organiser.models import LONGEST_TEXT, ConsentWording, SiteSettings
from organiser.site import save_settings, stored_settings


def _text(document: Document) -> LongTextField:
    field = LongTextField(label=document.label, required=False, max_length=LONGEST_TEXT)
    field.widget.attrs |= {"rows": 14, "class": "vLargeTextField"}
    return field


class SettingsForm(LookForm):
    privacy, terms, rules, imprint = map(_text, Document)
    back_to_draft = forms.MultipleChoiceField(
        label=_("Go back to the draft of"),
        choices=Document.choices,
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial |= {each.value: draft_of(each) for each in Document} | self.instance.documents

    def clean(self) -> dict[str, Any]:
        typed = self.cleaned_data
        if typed.get("controller_name") and not (typed.get("controller_email") or self.errors):
            self.add_error(
                "controller_email", _("Give an address at which members can reach the controller.")
            )
        # A draft that was left alone is not stored, so that it stays translated and up to date.
        self.instance.documents = {
            each.value: visible(typed[each])
            for each in Document
            if each in typed
            and each not in typed.get("back_to_draft", [])
            and typed[each].split() != draft_of(each).split()
        }
        return typed


@admin.register(SiteSettings)
class SiteSettingsAdmin(admin.ModelAdmin):
    form = SettingsForm
    change_form_template = "admin/site_settings.html"
    fieldsets = [
        (_("Its own look"), {"fields": ["name", "tagline", "accent", "logo", "remove_logo"]}),
        (_("A launch"), {"fields": ["shows_count", "nudges"]}),
        (
            _("Who runs the site"),
            {
                "fields": [
                    "controller_name",
                    "controller_address",
                    "controller_email",
                    "officer_email",
                    "appeals_email",
                ]
            },
        ),
        (
            _("What members read"),
            {
                "fields": [*Document.values, "back_to_draft"],
                "description": _(
                    "These drafts are published once you name the controller, so read them first. They are "
                    "not legal advice. A draft is shown in each member’s language, and your own text as you "
                    "wrote it. Write plain text or Markdown, and empty a text to take it down."
                ),
            },
        ),
        (_("Consent"), {"fields": ["consent_note"]}),
        (_("Dormant accounts"), {"fields": ["dormant_after_days"]}),
    ]

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        return redirect("admin:organiser_sitesettings_change", SiteSettings().pk)

    def get_object(self, request: HttpRequest, object_id: str, from_field: Any = None) -> SiteSettings:
        return stored_settings()

    def save_model(self, request: HttpRequest, obj: SiteSettings, form: Any, change: bool) -> None:
        if form.cleaned_data["logo"] or form.cleaned_data["remove_logo"]:
            replace_logo(settings=obj, png=form.cleaned_data["logo"])
        save_settings(settings=obj)

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return self.has_change_permission(request)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


@admin.register(ConsentWording)
class ConsentWordingAdmin(ReadOnlyAdmin):
    list_display = ["__str__", "controller_name", "created_at"]
