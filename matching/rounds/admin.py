"""Operators' pages. They show counts only, never a member."""

from typing import Any

from django import forms
from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import URLPattern, path
from django.utils.dates import WEEKDAYS
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from common.admin import ReadOnlyAdmin
from common.forms import ActionForm
from common.spreadsheets import csv_response
from matching.models.rounds import Round, Schedule
from matching.pool_time import pool_time
from matching.rounds import charts
from matching.rounds.funnel import (
    FEWEST_MATCHED,
    FIELD_STUDY,
    STAGES,
    funnels_for,
    latest_funnels_for,
    together,
)
from matching.rounds.joining import joining_for
from matching.rounds.outcome import SMALLEST_GROUP, members_with, remedies_for, supply_of
from matching.rounds.running import start_round
from matching.rounds.schedule import SETTINGS, change_schedule, schedule_new_pools
from matching.rounds.schedule_form import ScheduleForm
from members.forms import SOUGHT
from members.models import Member, Pool

ROWS_ON_THE_DASHBOARD = 12


@admin.register(Schedule)
class ScheduleAdmin(admin.ModelAdmin):
    form = ScheduleForm
    fields = ["pool", *SETTINGS, "next_round"]
    readonly_fields = ["pool", "next_round"]
    list_display = ["pool", "day_names", "time", "time_zone", "next_round"]
    list_select_related = ["pool"]
    ordering = ["pool"]

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        schedule_new_pools()
        return super().changelist_view(request, extra_context)

    def save_model(self, request: HttpRequest, obj: Schedule, form: Any, change: bool) -> None:
        change_schedule(schedule=obj)
        self.message_user(request, _("Next round: %(when)s.") % {"when": self.next_round(obj)})

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False  # every pool has one

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False  # the pool would get the default again

    @admin.display(description=_("days"))
    def day_names(self, schedule: Schedule) -> str | None:
        return ", ".join(str(WEEKDAYS[day]) for day in sorted(schedule.days)) or None

    @admin.display(description=_("next round"))
    def next_round(self, schedule: Schedule) -> Any:
        return pool_time(schedule.next_at, schedule.pool) if schedule.next_at else _("none is scheduled")


class StartForm(ActionForm):
    after = forms.IntegerField(min_value=0, max_value=2**62, widget=forms.HiddenInput)


@admin.register(Round)
class RoundAdmin(ReadOnlyAdmin):
    list_display = ["__str__", "pool", "started", "state", "eligible", "pairs", "expected"]
    list_filter = ["pool"]
    list_select_related = ["pool__schedule"]
    change_list_template = "admin/rounds/history.html"

    @admin.display(description=_("started"))
    def started(self, round_: Round) -> str:
        return pool_time(round_.started_at, round_.pool)

    @admin.display(description=_("expected mutual"))
    def expected(self, round_: Round) -> str:
        return f"{round_.expected_mutual:,.1f}"

    def get_urls(self) -> list[URLPattern]:
        guard = self.admin_site.admin_view
        start = require_http_methods(["GET", "POST"])(self.start_view)
        return [
            path("dashboard/", guard(require_safe(self.dashboard_view)), name="matching_round_dashboard"),
            path("joining.csv", guard(require_safe(self.joining_csv)), name="matching_round_joining_csv"),
            path("rounds.csv", guard(require_safe(self.rounds_csv)), name="matching_round_rounds_csv"),
            path(
                "preview/<int:pool_id>/",
                guard(require_POST(self.preview_view)),
                name="matching_round_preview",
            ),
            path("start/<int:pool_id>/", guard(start), name="matching_round_start"),
            *super().get_urls(),
        ]

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        schedule_new_pools()
        schedules = Schedule.objects.select_related("pool").order_by("pool")
        return super().changelist_view(request, {"title": _("Rounds"), "schedules": schedules})

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        operator = _require(request, "view_round")
        if (round_ := self.get_object(request, object_id)) is None:
            raise Http404
        funnel = funnels_for(operator, [round_]).get(round_)
        response = self._page(
            request,
            "round",
            title=f"{round_} · {round_.pool}",
            round=round_,
            members_with=members_with(round_),
            supply=[row | {"group": _group(row)} for row in supply_of(round_)],
            smallest_group=SMALLEST_GROUP,
            reasons=list(zip(charts.counts(round_.reasons), remedies_for(operator, round_), strict=True)),
            funnel=funnel and charts.beside_field_study(funnel),
        )
        if round_.is_under_way:
            response["Refresh"] = "2"
        return response

    def preview_view(self, request: HttpRequest, pool_id: int) -> HttpResponse:
        _require(request, "run_round")
        round_ = start_round(pool=get_object_or_404(Pool, pk=pool_id), is_preview=True)
        return redirect("admin:matching_round_change", round_.pk)

    def start_view(self, request: HttpRequest, pool_id: int) -> HttpResponse:
        _require(request, "run_round")
        pool, form = get_object_or_404(Pool, pk=pool_id), StartForm(request.POST)
        if form.run(start_round, pool=pool):
            round_ = form.result
            self.log_addition(request, round_, "Run now")
            return redirect("admin:matching_round_change", round_.pk)
        latest = pool.rounds.filter(is_preview=False).last()
        # A round that is under way as this page is drawn is the one that its button means.
        after = latest.pk - latest.is_under_way if latest else 0
        title = _("Run a round in %(pool)s now?") % {"pool": pool}
        return self._page(
            request, "start", title=title, latest=latest, form=StartForm(initial={"after": after})
        )

    def dashboard_view(self, request: HttpRequest) -> HttpResponse:
        operator = _require(request, "view_round")
        pool = _chosen_pool(request)
        funnels = latest_funnels_for(operator, _rounds_of(pool), ROWS_ON_THE_DASHBOARD)
        joining = joining_for(operator, pool)
        oldest_first = list(reversed(funnels.items()))
        return self._page(
            request,
            "dashboard",
            title=_("Dashboard"),
            pools=list(Pool.objects.all()),
            joining=joining,
            joining_bars=list(zip(charts.counts(joining.totals), joining.stopped, strict=True)),
            pool=pool,
            stages=STAGES.values(),
            overall=funnels and charts.beside_field_study(together(list(funnels.values()))),
            rounds_shown=sum(map(len, funnels)),
            rows=[(run, charts.stages(funnel)) for run, funnel in funnels.items()],
            field_study=charts.stages(FIELD_STUDY),
            yeses=charts.columns([(run[-1].pk, f.predicted_yes, f.yes) for run, f in oldest_first]),
            mutual=charts.columns(
                [(run[-1].pk, sum(r.expected_mutual for r in run), f.mutual // 2) for run, f in oldest_first]
            ),
        )

    def joining_csv(self, request: HttpRequest) -> HttpResponse:
        joining = joining_for(_require(request, "view_round"), _chosen_pool(request))
        return csv_response("joining", [["day", *joining.steps], *([day, *row] for day, row in joining.days)])

    def rounds_csv(self, request: HttpRequest) -> HttpResponse:
        operator, rounds = _require(request, "view_round"), _rounds_of(_chosen_pool(request))
        rows = [
            [
                " ".join(str(round_.pk) for round_ in run),
                run[-1].pool.name,
                run[-1].started_at.isoformat(timespec="seconds"),
                *(getattr(funnel, stage) for stage in STAGES),
            ]
            for run, funnel in latest_funnels_for(operator, rounds, ROWS_ON_THE_DASHBOARD).items()
        ]
        return csv_response("rounds", [["rounds", "pool", "started", *STAGES], *rows])

    def _page(self, request: HttpRequest, name: str, **context: Any) -> HttpResponse:
        shared = self.admin_site.each_context(request) | {"opts": self.opts, "fewest": FEWEST_MATCHED}
        return render(request, f"admin/rounds/{name}.html", shared | context)


def _chosen_pool(request: HttpRequest) -> Pool | None:
    return next((pool for pool in Pool.objects.all() if str(pool.pk) == request.GET.get("pool")), None)


def _rounds_of(pool: Pool | None) -> QuerySet[Round]:
    return (pool.rounds if pool else Round.objects).select_related("pool__schedule")


def _group(row: dict[str, Any]) -> list[Any]:
    plurals: dict[str, Any] = dict(SOUGHT)
    return [plurals[row["gender"]], plurals[row["seeks"]]]


def _require(request: HttpRequest, permission: str) -> Member:
    if not (isinstance(request.user, Member) and request.user.has_perm(f"matching.{permission}")):
        raise PermissionDenied
    return request.user
