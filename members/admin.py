from typing import Any

from allauth.account.models import EmailAddress
from django import forms
from django.contrib import admin
from django.contrib.auth.forms import BaseUserCreationForm
from django.db.models import Q, QuerySet, Value
from django.db.models.functions import Upper
from django.db.models.lookups import Exact
from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from members import profiles
from members.addresses import clean_address
from members.admin_base import LargeTableAdmin
from members.models import Community, Domain, Member, Pool

admin.site.unregister(EmailAddress)


@admin.register(Pool)
class PoolAdmin(admin.ModelAdmin):
    list_display = ["name", "community_names"]
    search_fields = ["name"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Pool]:
        return super().get_queryset(request).prefetch_related("communities")

    @admin.display(description=_("communities"))
    def community_names(self, pool: Pool) -> str:
        return ", ".join(community.name for community in pool.communities.all())


class DomainInline(admin.TabularInline):
    model = Domain
    extra = 1


@admin.register(Community)
class CommunityAdmin(admin.ModelAdmin):
    list_display = ["name", "admission", "pool"]
    list_filter = ["admission", "pool"]
    search_fields = ["name", "domains__name"]
    inlines = [DomainInline]


class StateFilter(admin.SimpleListFilter):
    title = _("state")
    parameter_name = "state"

    def states(self) -> dict[str, tuple[Any, Q]]:
        return {
            "unconfirmed": (_("Not confirmed"), Q(confirmed_at=None)),
            "paused": (_("Paused"), Q(paused__gt="")),
            "suspended": (_("Suspended"), Q(suspended_until__gt=timezone.now())),
            "banned": (_("Banned"), Q(banned_at__isnull=False)),
            "staff": (_("Staff"), Q(is_staff=True)),
        }

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        return [(name, label) for name, (label, _condition) in self.states().items()]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Member]) -> QuerySet[Member]:
        state = self.states().get(self.value() or "")
        return queryset.filter(state[1]) if state else queryset


class StaffCreationForm(BaseUserCreationForm):
    class Meta:
        model = Member
        fields = ["email", "groups"]

    def clean_email(self) -> str:
        return clean_address(self.cleaned_data["email"])


@admin.register(Member)
class MemberAdmin(LargeTableAdmin):
    """Whom a member seeks, their ratings and their contour are nobody else's business, so none is shown."""

    list_display = ["email", "display_name", "community", "state", "joined_at"]
    list_filter = [StateFilter, "community", "gender"]
    list_select_related = ["community"]
    search_fields = ["email"]
    search_help_text = _("A whole email address, or a whole name.")
    actions = ["pause", "resume"]
    fieldsets = [
        (None, {"fields": ["email", "display_name", "age", "gender", "community"]}),
        (_("State"), {"fields": ["state", "suspended_until", "joined_at", "confirmed_at", "last_login"]}),
        (_("Staff"), {"fields": ["is_staff", "groups", "is_superuser"]}),
    ]

    def get_fieldsets(self, request: HttpRequest, obj: Member | None = None) -> Any:
        if obj:
            return self.fieldsets
        note = _("This adds a member of staff. People who want to date sign up themselves.")
        return [(None, {"fields": ["email", "password1", "password2", "groups"], "description": note})]

    def get_readonly_fields(self, request: HttpRequest, obj: Member | None = None) -> list[str]:
        if obj is None:
            return []
        editable = {"community", *(self.fieldsets[-1][1]["fields"] if request.user.is_superuser else [])}
        return [
            str(name) for _title, part in self.fieldsets for name in part["fields"] if name not in editable
        ]

    def get_form(self, request: HttpRequest, obj: Any = None, change: bool = False, **kwargs: Any) -> Any:
        return super().get_form(request, obj, change, **kwargs | ({} if obj else {"form": StaffCreationForm}))

    def save_form(self, request: HttpRequest, form: forms.ModelForm, change: bool) -> Member:
        if not change:
            typed = form.cleaned_data
            form.instance = Member.objects.create_user(typed["email"], typed["password1"], is_staff=True)
        return super().save_form(request, form, change)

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

    @admin.display(description=_("state"))
    def state(self, member: Member) -> Any:
        if not member.in_good_standing:
            return _("Banned") if member.banned_at else _("Suspended")
        if member.confirmed_at is None:
            return _("Not confirmed")
        return _("Paused") if member.paused else _("Active")

    @admin.action(description=_("Pause the selected members"), permissions=["change"])
    def pause(self, request: HttpRequest, members: QuerySet[Member]) -> None:
        for member in members:
            profiles.pause(member=member)

    @admin.action(description=_("Resume the selected members"), permissions=["change"])
    def resume(self, request: HttpRequest, members: QuerySet[Member]) -> None:
        for member in members:
            profiles.resume(member=member)
