from typing import Any

from django.contrib import admin
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from common.admin import ReadOnlyAdmin
from matching.models.matches import Match
from matching.pool_time import pool_time
from members.models import Member


def _time(field: str, label: Any) -> Any:
    @admin.display(description=label)
    def shown(model_admin: admin.ModelAdmin, match: Match) -> str | None:
        moment = getattr(match, field)
        return pool_time(moment, match.round.pool) if moment else None

    return shown


@admin.register(Match)
class MatchAdmin(ReadOnlyAdmin):
    """Staff may be members too, so no single answer is shown here."""

    list_display = ["__str__", "first", "second", "state", "made"]
    list_select_related = ["first", "second", "round__pool__schedule"]
    search_fields = ["first__email"]
    search_help_text = _("A member’s whole email address.")
    fields = ["round", "first", "second", "state", "made", "due", "mutual", "ended"]

    made = _time("created_at", _("made"))
    due = _time("deadline", _("deadline"))
    mutual = _time("mutual_at", _("both said yes"))
    ended = _time("ended_at", _("ended"))

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Match], search_term: str
    ) -> tuple[QuerySet[Match], bool]:
        if not search_term.strip():
            return queryset, False
        member = Member.objects.filter(email=search_term.strip().lower()).first()
        return queryset.filter(Q(first=member) | Q(second=member)) if member else queryset.none(), False

    @admin.display(description=_("state"))
    def state(self, match: Match) -> Any:
        if match.is_open:
            return _("Open")
        return _("Chatting") if match.is_chatting else _("Over")
