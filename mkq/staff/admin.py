"""The admin's pages about members, which draw on every app."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.contrib.auth.forms import BaseUserCreationForm
from django.core.exceptions import PermissionDenied
from django.db.models import F, Q, QuerySet, Value
from django.db.models.functions import Upper
from django.db.models.lookups import Exact
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, path
from django.utils import timezone
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext

from common.admin import LargeTableAdmin
from common.forms import posted
from matching.models.rounds import Reason
from matching.rounds.eligibility import obstacle_of
from members.access import MemberRequest
from members.addresses import clean_address
from members.login.second_factors import has_second_factor, remove_second_factors
from members.models import Member
from members.pausing import set_admins_pause
from members.sign_on.accounts import untie
from members.staff import EXPLANATIONS, Role, check_role, role_of, set_role
from safety.admin import safety_page
from safety.dormancy import dormant
from safety.erasure import erase_for_member
from safety.forms import AdminEraseForm

JOINING = {
    Reason.UNCONFIRMED: _("Joining: no profile yet"),
    Reason.NO_CONTOUR: _("Joining: no contour yet"),
    Reason.FEW_RATINGS: _("Joining: too few ratings"),
}


class StateFilter(admin.SimpleListFilter):
    title = _("state")
    parameter_name = "state"

    def states(self) -> dict[str, tuple[Any, Q]]:
        return {
            "unconfirmed": (_("Not confirmed"), Q(confirmed_at=None)),
            "paused": (_("Paused"), Q(paused__gt="")),
            "paused_by_admin": (_("Paused by an admin"), Q(paused_by_admin=True)),
            "suspended": (_("Suspended"), Q(suspended_until__gt=timezone.now())),
            "banned": (_("Banned"), Q(banned_at__isnull=False)),
            "dormant": (_("Dormant"), Q(pk__in=dormant())),
            "staff": (_("Staff"), Q(is_staff=True)),
        }

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        return [(name, label) for name, (label, _condition) in self.states().items()]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Member]) -> QuerySet[Member]:
        state = self.states().get(self.value() or "")
        return queryset.filter(state[1]) if state else queryset


def role_field(roles: list[Role], *, required: bool) -> forms.TypedChoiceField:
    def choices() -> list[tuple[str, str]]:
        return [(r, format_html("<span><b>{}</b> {}</span>", r.label, EXPLANATIONS[r])) for r in roles]

    widget = forms.RadioSelect({"class": "roles"})
    return forms.TypedChoiceField(
        label=_("Role"), choices=choices, coerce=Role, required=required, widget=widget
    )


class StaffCreationForm(BaseUserCreationForm):
    role = role_field([role for role in Role if role != Role.NONE], required=True)

    class Meta:
        model = Member
        fields = ["email"]

    def clean_email(self) -> str:
        return clean_address(self.cleaned_data["email"])


class RoleForm(forms.ModelForm):
    role = role_field(list(Role), required=False)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial["role"] = role_of(self.instance)

    def clean_role(self) -> Role | None:
        """The new role, or None if it stays."""
        role = self.cleaned_data["role"]
        if not role or role == self.initial["role"]:
            return None
        check_role(member=self.instance, role=role)
        return role


@admin.register(Member)
class MemberAdmin(LargeTableAdmin):
    """Whom a member seeks, their ratings and their contour are nobody else's business, so none is shown."""

    list_display = ["email", "display_name", "community", "state", "role_name", "joined_at"]
    list_filter = [StateFilter, "community", "gender"]
    list_select_related = ["community"]
    search_fields = ["email"]
    search_help_text = _("A whole email address, or a whole name.")
    actions = ["pause", "resume", "remove_factors", "untie_sign_on"]
    change_form_template = "safety/admin/member.html"

    ABOUT = ["email", "display_name", "age", "gender"]
    # No time of day for a login: beside the outbox's times, it would tell who had just said yes to whom.
    STATE = ["state", "suspended_until", "joined_at", "confirmed_at", "last_seen_on", "warned_at"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Member]:
        members = super().get_queryset(request).prefetch_related("groups")
        return members.annotate(contour_pk=F("contour"), rated=F("taste__ratings"))

    def get_fieldsets(self, request: HttpRequest, obj: Member | None = None) -> Any:
        if obj is None:
            note = _("This adds a member of staff. People who want to date sign up themselves.")
            return [(None, {"fields": ["email", "password1", "password2", "role"], "description": note})]
        return [
            (None, {"fields": [*self.ABOUT, "community"]}),
            (_("State"), {"fields": self.STATE}),
            (_("Staff"), {"fields": ["role" if request.user.is_superuser else "role_name"]}),
        ]

    def get_readonly_fields(self, request: HttpRequest, obj: Member | None = None) -> list[str]:
        return [*self.ABOUT, *self.STATE, "role_name"] if obj else []

    def get_form(self, request: HttpRequest, obj: Any = None, change: bool = False, **kwargs: Any) -> Any:
        if request.user.is_superuser:
            kwargs["form"] = RoleForm if obj else StaffCreationForm
        return super().get_form(request, obj, change, **kwargs)

    def save_form(self, request: HttpRequest, form: forms.ModelForm, change: bool) -> Member:
        if not change:
            typed = form.cleaned_data
            form.instance = Member.objects.create_user(typed["email"], typed["password1"])
        return super().save_form(request, form, change)

    def save_model(self, request: HttpRequest, obj: Member, form: forms.ModelForm, change: bool) -> None:
        obj.save(update_fields=["community"])  # the member may have changed the rest meanwhile
        if role := form.cleaned_data.get("role"):
            set_role(member=obj, role=role)

    def response_change(self, request: HttpRequest, obj: Member) -> HttpResponse:
        if obj == request.user and request.user.is_superuser and not obj.is_superuser:
            self.message_user(request, _("Your role is now “%(role)s”.") % {"role": self.role_name(obj)})
            return redirect("admin:index" if obj.is_staff else "home")  # these pages are closed to them now
        return super().response_change(request, obj)

    def has_admin_permission(self, request: HttpRequest) -> bool:
        return request.user.is_superuser

    def has_add_permission(self, request: HttpRequest) -> bool:
        return request.user.is_superuser

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False  # erasure does more than delete a row

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Member], search_term: str
    ) -> tuple[QuerySet[Member], bool]:
        if term := search_term.strip():
            queryset = queryset.filter(
                Q(email=term.lower()) | Q(Exact(Upper("display_name"), Upper(Value(term))))
            )
        return queryset, False

    @admin.display(description=_("role"))
    def role_name(self, member: Member) -> Any:
        role = role_of(member)
        return role.label if role else _("Staff without a role")

    @admin.display(description=_("state"))
    def state(self, member: Any) -> Any:
        """Only those whom a round would include are active."""
        if not member.in_good_standing:
            return _("Banned") if member.banned_at else _("Suspended")
        if member.confirmed_at is None:
            return _("Not confirmed")
        if member.community_id is None:
            return _("In no community")
        if member.paused_by_admin:
            return _("Paused, and paused by an admin") if member.paused else _("Paused by an admin")
        obstacle = obstacle_of(member, contour=member.contour_pk, ratings=member.rated, is_waiting=False)
        return JOINING.get(Reason(obstacle), Reason(obstacle).label) if obstacle else _("Active")

    @admin.action(description=_("Pause the selected members"), permissions=["change"])
    def pause(self, request: HttpRequest, members: QuerySet[Member]) -> None:
        changed = [member for member in members if set_admins_pause(member=member, paused=True)]
        done = ngettext(
            "%(count)d member is paused until an admin lifts it.",
            "%(count)d members are paused until an admin lifts it.",
            len(changed),
        )
        self._confirm(request, changed, done, _("Paused."))
        self._mention(request, len(members) - len(changed), _("Already paused by an admin: %(count)d."))

    @admin.action(description=_("Lift an admin’s pause"), permissions=["change"])
    def resume(self, request: HttpRequest, members: QuerySet[Member]) -> None:
        changed = [member for member in members if set_admins_pause(member=member, paused=False)]
        done = ngettext(
            "The admin’s pause is lifted for %(count)d member.",
            "The admin’s pause is lifted for %(count)d members.",
            len(changed),
        )
        self._confirm(request, changed, done, _("Lifted the pause."))
        self._mention(request, len(members) - len(changed), _("Not paused by an admin: %(count)d."))
        own = sum(bool(member.paused) for member in members)
        self._mention(request, own, _("Still on a pause of their own, which only they can end: %(count)d."))

    @admin.action(description=_("Remove lost passkeys and codes"), permissions=["admin"])
    def remove_factors(self, request: HttpRequest, members: QuerySet[Member]) -> None:
        changed = list(filter(has_second_factor, members))
        for member in members:
            remove_second_factors(member=member)
        done = ngettext(
            "%(count)d member can now log in with their password alone.",
            "%(count)d members can now log in with their password alone.",
            len(changed),
        )
        self._confirm(request, changed, done, _("Removed passkeys and codes."))
        self._mention(request, len(members) - len(changed), _("Had no passkey or app: %(count)d."))

    @admin.action(description=_("Untie from single sign-on"), permissions=["change"])
    def untie_sign_on(self, request: HttpRequest, members: QuerySet[Member]) -> None:
        changed = [member for member in members if untie(member=member)]
        done = ngettext(
            "%(count)d member will be known by their address at their next single sign-on.",
            "%(count)d members will be known by their addresses at their next single sign-on.",
            len(changed),
        )
        self._confirm(request, changed, done, _("Untied from single sign-on."))
        self._mention(request, len(members) - len(changed), _("Had not used single sign-on: %(count)d."))

    def _confirm(self, request: HttpRequest, changed: list[Member], message: str, history: Any) -> None:
        for member in changed:
            self.log_change(request, member, str(history))
        self._mention(request, len(changed), message, messages.SUCCESS)

    def _mention(self, request: HttpRequest, count: int, message: Any, level: int = messages.WARNING) -> None:
        if count:
            self.message_user(request, message % {"count": count}, level)

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(self.erase_view)
        return [path("<path:object_id>/erase/", view, name="members_member_erase"), *super().get_urls()]

    def erase_view(self, request: MemberRequest, object_id: str) -> HttpResponse:
        if not self.has_admin_permission(request):
            raise PermissionDenied
        if not (member := self.get_object(request, object_id)):
            raise Http404
        form, is_own = AdminEraseForm(posted(request)), member == request.user
        if form.run(erase_for_member, admin=request.user, member=member):
            self.message_user(request, _("The account is erased."))
            return redirect("home" if is_own else "admin:members_member_changelist")
        return safety_page(
            self, request, "erase", title=_("Erase %(member)s?") % {"member": member}, form=form
        )
