"""The moderators' queue and its audit trail."""

from typing import Any

from django.contrib import admin
from django.core.exceptions import PermissionDenied, ValidationError
from django.core.paginator import Paginator
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import URLPattern, path, reverse
from django.utils import timezone
from django.utils.dateparse import parse_datetime
from django.utils.html import format_html
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _

from common.admin import ReadOnlyAdmin
from common.forms import posted
from members.access import MemberRequest
from members.addresses import hash_address
from members.mailboxes import accounts_at, naming
from members.models import Ban
from safety.forms import AddressDecisionForm, LiftForm, ReportDecisionForm
from safety.models import Decision, Report
from safety.moderation import decide, decide_report, decisions_for, reports_for

MESSAGES_A_PAGE = 50


def safety_page(
    model_admin: admin.ModelAdmin, request: HttpRequest, template: str, **context: Any
) -> HttpResponse:
    frame = model_admin.admin_site.each_context(request) | {"opts": model_admin.opts}
    return render(request, f"safety/admin/{template}.html", frame | context)


def _may_decide(request: HttpRequest) -> bool:
    return request.user.has_perm("safety.decide_report")


def _conversation(report: Report, page_number: str | None) -> dict[str, Any]:
    """It opens on its last page, where the cause of a report is likeliest to be."""
    kept = report.evidence["messages"]
    pages = Paginator(kept, MESSAGES_A_PAGE)
    page = pages.get_page(page_number or pages.num_pages)
    return {
        "page": page,
        "conversation": [message | {"sent_at": parse_datetime(message["sent_at"])} for message in page],
        "not_kept": kept[0]["number"] - 1 if kept else 0,
    }


class ByAddressAdmin(ReadOnlyAdmin):
    """Rows that name an address only by its hash."""

    search_fields = ["address_hash"]
    search_help_text = _("The whole email address of the member concerned.")

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet, search_term: str
    ) -> tuple[QuerySet, bool]:
        try:
            return queryset.filter(naming(hash_address(search_term))) if search_term else queryset, False
        except ValidationError:
            return queryset.none(), False


class QueueFilter(admin.SimpleListFilter):
    title = _("state")
    parameter_name = "state"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        return [("decided", _("Decided")), ("all", _("All"))]

    def choices(self, changelist: Any) -> Any:
        unfiltered, *others = super().choices(changelist)
        return [unfiltered | {"display": _("Waiting")}, *others]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Report]) -> QuerySet[Report]:
        if self.value() == "all":
            return queryset
        return queryset.filter(decided_at__isnull=self.value() != "decided")


@admin.register(Report)
class ReportAdmin(ByAddressAdmin):
    list_display = ["reason", "about", "created_at", "decided_at"]
    list_filter = [QueueFilter, "reason"]

    def get_queryset(self, request: Any) -> QuerySet[Report]:
        return reports_for(request.user).defer("evidence")  # a list of them would load every conversation

    def get_ordering(self, request: HttpRequest) -> list[Any]:
        return ["-pk"] if request.GET.get("state") else ["pk"]  # whoever has waited longest comes first

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return super().changelist_view(request, {"title": _("Reports")})

    @admin.display(description=_("what they said"))
    def about(self, report: Report) -> str:
        return Truncator(report.note).chars(70)

    def change_view(self, request: Any, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        if not self.has_view_permission(request) or (request.method == "POST" and not _may_decide(request)):
            raise PermissionDenied
        if not (report := self.get_object(request, object_id)):
            raise Http404
        form = ReportDecisionForm(posted(request))
        if form.run(decide_report, moderator=request.user, report=report):
            self.message_user(request, _("%(report)s is decided.") % {"report": report})
            return redirect("admin:safety_report_changelist")
        others = reports_for(request.user).filter(naming(report.address_hash)).exclude(pk=report.pk)
        return safety_page(
            self,
            request,
            "report",
            title=f"{report}: {report.get_reason_display()}",
            report=report,
            **_conversation(report, request.GET.get("page")),
            has_account=accounts_at([report.address_hash]).exists(),
            ban=Ban.objects.filter(naming(report.address_hash)).first(),
            others=others.defer("evidence").order_by("-pk"),
            decisions=Decision.objects.filter(naming(report.address_hash)).order_by("-pk"),
            decisions_seen=report.decisions.count(),
            form=form if _may_decide(request) else None,
        )


@admin.register(Decision)
class DecisionAdmin(ByAddressAdmin):
    list_display = ["action", "about", "in_force", "moderator", "created_at"]
    list_filter = ["action"]
    fields = ["action", "about", "until", "in_force", "report", "moderator", "created_at", "message", "note"]

    def get_queryset(self, request: Any) -> QuerySet[Decision]:
        same = {"address_hash": OuterRef("address_hash")}
        restricted = Ban.objects.filter(**same).exclude(until__lte=timezone.now())
        later = Decision.objects.filter(**same, action__in=Decision.RESTRICTING, pk__gt=OuterRef("pk"))
        holds = Q(action__in=Decision.RESTRICTING) & Exists(restricted) & ~Exists(later)
        return decisions_for(request.user).annotate(holds=holds)

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return super().changelist_view(request, {"title": _("Audit trail")})

    @admin.display(description=_("about"))
    def about(self, decision: Decision) -> str | None:
        if decision.report_id:
            return _("Report %(id)s") % {"id": decision.report_id}
        return decision.address or None

    @admin.display(description=_("in force"))
    def in_force(self, decision: Any) -> str | None:
        if not decision.holds:
            return None
        url = reverse("admin:safety_decision_lift", args=[decision.pk])
        return format_html('{} <a href="{}">{}</a>', _("Yes."), url, _("Lift…"))

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(self.lift_view)
        return [path("<path:object_id>/lift/", view, name="safety_decision_lift"), *super().get_urls()]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return _may_decide(request)

    def add_view(self, request: Any, *args: Any, **kwargs: Any) -> HttpResponse:
        if not _may_decide(request):
            raise PermissionDenied
        form = AddressDecisionForm(posted(request))
        if form.run(decide, moderator=request.user):
            return self._confirm(request, form.result)
        return safety_page(self, request, "decide", title=_("Decide about an address"), form=form)

    def lift_view(self, request: MemberRequest, object_id: str) -> HttpResponse:
        """Needs no address, so it reaches one that was mistyped, or that only a report names."""
        if not _may_decide(request):
            raise PermissionDenied
        if not (decision := self.get_object(request, object_id)):
            raise Http404
        if not decision.holds:
            self.message_user(request, _("That decision is not in force any more."), "warning")
            return redirect("admin:safety_decision_changelist")
        form = LiftForm(posted(request))
        same = {name: getattr(decision, name) for name in ["address_hash", "address", "report"]}
        if form.run(decide, moderator=request.user, action=Decision.Action.LIFT, **same):
            return self._confirm(request, form.result)
        title = _("Lift “%(decision)s”?") % {"decision": self._named(decision)}
        return safety_page(self, request, "lift", title=title, form=form)

    def _named(self, decision: Decision) -> str:
        return f"{decision.get_action_display()}: {self.about(decision) or decision}"

    def _confirm(self, request: HttpRequest, decision: Decision) -> HttpResponse:
        self.message_user(request, _("Recorded. %(decision)s") % {"decision": self._named(decision)})
        return redirect("admin:safety_decision_changelist")
