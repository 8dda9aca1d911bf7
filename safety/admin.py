"""The moderators' queue and its audit trail, and erasure on a member's behalf."""

from typing import Any

from allauth.mfa.models import Authenticator
from django.contrib import admin
from django.core.exceptions import PermissionDenied, ValidationError
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import URLPattern, path
from django.utils.dateparse import parse_datetime
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _

from members import admin as members_admin
from members.access import MemberRequest
from members.addresses import hash_address
from members.admin_base import ReadOnlyAdmin
from members.factors import remove_second_factors
from members.models import Ban, Member
from safety.erasure import erase_for_member
from safety.forms import AddressDecisionForm, AdminEraseForm, ReportDecisionForm, posted
from safety.models import Decision, Report
from safety.moderation import decide, decide_report, decisions_for, reports_for


def _page(model_admin: admin.ModelAdmin, request: HttpRequest, template: str, **context: Any) -> HttpResponse:
    frame = model_admin.admin_site.each_context(request) | {"opts": model_admin.opts}
    return render(request, f"safety/admin/{template}.html", frame | context)


def _may_decide(request: HttpRequest) -> bool:
    return request.user.has_perm("safety.decide_report")


class ByAddressAdmin(ReadOnlyAdmin):
    """Rows that name an address only by its hash."""

    search_fields = ["address_hash"]
    search_help_text = _("The whole email address of the member concerned.")

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet, search_term: str
    ) -> tuple[QuerySet, bool]:
        try:
            return queryset.filter(address_hash=hash_address(search_term)) if search_term else queryset, False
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
        return reports_for(request.user)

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
        others = reports_for(request.user).filter(address_hash=report.address_hash).exclude(pk=report.pk)
        return _page(
            self,
            request,
            "report",
            title=f"{report}: {report.get_reason_display()}",
            report=report,
            conversation=[m | {"sent_at": parse_datetime(m["sent_at"])} for m in report.evidence["messages"]],
            has_account=Member.objects.filter(address_hash=report.address_hash).exists(),
            ban=Ban.objects.filter(address_hash=report.address_hash).first(),
            others=others.defer("evidence").order_by("-pk"),
            decisions=Decision.objects.filter(address_hash=report.address_hash).order_by("-pk"),
            decisions_seen=report.decisions.count(),
            form=form if _may_decide(request) else None,
        )


@admin.register(Decision)
class DecisionAdmin(ByAddressAdmin):
    list_display = ["action", "report_number", "moderator", "created_at"]
    list_filter = ["action"]
    fields = ["action", "until", "report", "moderator", "created_at", "message", "note"]

    def get_queryset(self, request: Any) -> QuerySet[Decision]:
        return decisions_for(request.user)

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return super().changelist_view(request, {"title": _("Audit trail")})

    @admin.display(description=_("report"))
    def report_number(self, decision: Decision) -> int | None:
        return decision.report_id

    def has_add_permission(self, request: HttpRequest) -> bool:
        return _may_decide(request)

    def add_view(self, request: Any, *args: Any, **kwargs: Any) -> HttpResponse:
        if not _may_decide(request):
            raise PermissionDenied
        form = AddressDecisionForm(posted(request))
        if form.run(decide, moderator=request.user):
            self.message_user(request, _("Your decision is in force."))
            return redirect("admin:safety_decision_changelist")
        return _page(self, request, "decide", title=_("Decide about an address"), form=form)


admin.site.unregister([Member, Authenticator])  # allauth's page would show everybody's secrets


@admin.register(Member)
class MemberAdmin(members_admin.MemberAdmin):
    """Adds erasure, which the members app cannot import."""

    change_form_template = "safety/admin/member.html"
    actions = [*members_admin.MemberAdmin.actions, "remove_factors"]

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(self.erase_view)
        return [path("<path:object_id>/erase/", view, name="members_member_erase"), *super().get_urls()]

    def has_admin_permission(self, request: HttpRequest) -> bool:
        return request.user.is_superuser

    @admin.action(description=_("Remove lost passkeys and codes"), permissions=["admin"])
    def remove_factors(self, request: HttpRequest, members: QuerySet[Member]) -> None:
        for member in members:
            remove_second_factors(member=member)
            self.log_change(request, member, str(_("Removed passkeys and codes.")))

    def erase_view(self, request: MemberRequest, object_id: str) -> HttpResponse:
        if not self.has_admin_permission(request):
            raise PermissionDenied
        if not (member := self.get_object(request, object_id)):
            raise Http404
        form = AdminEraseForm(posted(request))
        if form.run(erase_for_member, admin=request.user, member=member):
            self.message_user(request, _("The account is erased."))
            return redirect("admin:members_member_changelist")
        return _page(self, request, "erase", title=_("Erase %(member)s?") % {"member": member}, form=form)
