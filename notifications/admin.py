from datetime import datetime
from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from common.admin import ReadOnlyAdmin
from notifications.models import Notice

SHOWN = ("created_at", "kind", "channel", "state", "refusals", "error", "next_try")


class TroubleFilter(admin.SimpleListFilter):
    title = _("trouble")
    parameter_name = "trouble"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        return [("yes", _("Failing or given up"))]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Notice]) -> QuerySet[Notice]:
        return queryset.filter(error__gt="") if self.value() else queryset


@admin.register(Notice)
class NoticeAdmin(ReadOnlyAdmin):
    """Shows how delivery is going, and neither to whom nor what."""

    list_display = SHOWN
    fields = SHOWN
    list_filter = [TroubleFilter, "state", "kind"]

    @admin.display(description=_("next try"))
    def next_try(self, notice: Notice) -> datetime | None:
        return notice.due_at if notice.state == Notice.State.WAITING else None
