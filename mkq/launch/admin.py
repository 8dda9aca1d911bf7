from typing import Any

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied, ValidationError
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import URLPattern, path
from django.utils.translation import gettext_lazy as _

from common.long_text import LongTextField
from mkq.launch.announcements import mail_of, readers_of, send_announcement, send_test, version_of
from mkq.launch.models import LONGEST_ANNOUNCEMENT, Announcement

WRITTEN = ("pool", "subject", "text")


class AnnouncementForm(forms.ModelForm):
    text = LongTextField(
        label=_("Text"),
        max_length=LONGEST_ANNOUNCEMENT,
        widget=forms.Textarea({"rows": 12, "class": "vLargeTextField"}),
        help_text=_("Plain text, sent as you write it. Saving sends nothing: a preview comes first."),
    )

    def clean_subject(self) -> str:
        return " ".join(self.cleaned_data["subject"].split())  # it goes into a mail's header


@admin.register(Announcement)
class AnnouncementAdmin(admin.ModelAdmin):
    form = AnnouncementForm
    fields = WRITTEN
    list_display = ["subject", "pool", "sent_at"]
    list_select_related = ["pool"]

    def get_urls(self) -> list[URLPattern]:
        preview = self.admin_site.admin_view(self.preview_view)
        return [
            path("<int:object_id>/preview/", preview, name="launch_announcement_preview"),
            *super().get_urls(),
        ]

    def has_change_permission(self, request: Any, obj: Announcement | None = None) -> bool:
        return super().has_change_permission(request) and not (obj and obj.sent_at)

    def save_model(self, request: Any, obj: Announcement, form: Any, change: bool) -> None:
        obj.save(update_fields=WRITTEN if change else None)  # it may have been sent meanwhile

    def response_add(self, request: Any, obj: Announcement, post_url_continue: Any = None) -> HttpResponse:
        return self.response_change(request, obj)

    def response_change(self, request: Any, obj: Announcement) -> HttpResponse:
        return redirect("admin:launch_announcement_preview", obj.pk)

    def preview_view(self, request: Any, object_id: int) -> HttpResponse:
        if not self.has_change_permission(request):
            raise PermissionDenied
        announcement = get_object_or_404(Announcement, pk=object_id)
        if request.method == "POST":
            try:
                messages.success(request, self._send(request, announcement))
            except ValidationError as refusal:
                messages.error(request, refusal.message)
            return self.response_change(request, announcement)
        context = {
            "title": announcement.subject,
            "announcement": announcement,
            "html": mail_of(announcement, request.user).alternatives[0][0],
            "readers": readers_of(announcement).count(),
            "version": version_of(announcement),
        }
        return render(request, "admin/announcement.html", self.admin_site.each_context(request) | context)

    def _send(self, request: Any, announcement: Announcement) -> Any:
        if "everybody" not in request.POST:
            send_test(announcement=announcement, to=request.user)
            return _("A test is on its way to %(address)s.") % {"address": request.user.email}
        send_announcement(announcement=announcement, version=request.POST.get("version", ""))
        self.log_change(request, announcement, "Sent")
        return _("The announcement is on its way.")
