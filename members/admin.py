"""Pools and communities. The members' own pages are in mkq/staff/admin.py."""

from typing import Any

from allauth.account.models import EmailAddress
from allauth.mfa.models import Authenticator
from django import forms
from django.contrib import admin
from django.contrib.auth.models import Group
from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from members.models import Community, Domain, Pool, SignOn
from members.sign_on.admin import SignOnAdmin

# allauth's pages would show everybody's secrets, and the roles rest on the groups staying as they are.
admin.site.unregister([Authenticator, EmailAddress, Group])
admin.site.register(SignOn, SignOnAdmin)


@admin.register(Pool)
class PoolAdmin(admin.ModelAdmin):
    list_display = ["name", "community_names"]
    search_fields = ["name"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Pool]:
        return super().get_queryset(request).prefetch_related("communities")

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Nobody may delete a schedule by itself, but it goes with its pool."""
        deleted, counts, _permissions_lacking, protected = super().get_deleted_objects(objs, request)
        return deleted, counts, set(), protected

    @admin.display(description=_("communities"))
    def community_names(self, pool: Pool) -> str:
        return ", ".join(community.name for community in pool.communities.all())


class DomainFormSet(forms.BaseInlineFormSet):
    def clean(self) -> None:
        """Django compares the domains as they were typed, and not as they will be stored."""
        super().clean()
        if any(self.errors):
            return
        names = [f.instance.name for f in self.forms if f.cleaned_data and not f.cleaned_data["DELETE"]]
        if twice := next((name for name in names if names.count(name) > 1), None):
            raise ValidationError(_("%(domain)s is listed twice."), params={"domain": twice})
        if not names and self.instance.admission == Community.Admission.DOMAIN:
            raise ValidationError(
                _(
                    "Nobody could join. Add a domain, or change the admission. To close a community, "
                    "admit by invite code and give the code to nobody."
                )
            )


class DomainInline(admin.TabularInline):
    model = Domain
    formset = DomainFormSet
    extra = 1


@admin.register(Community)
class CommunityAdmin(admin.ModelAdmin):
    list_display = ["name", "admits", "pool"]
    list_filter = ["admission", "pool"]
    search_fields = ["name", "domains__name"]
    inlines = [DomainInline]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Community]:
        return super().get_queryset(request).prefetch_related("domains")

    @admin.display(description=_("who can join"))
    def admits(self, community: Community) -> Any:
        if community.admission != Community.Admission.DOMAIN:
            return community.get_admission_display()
        return ", ".join(domain.described for domain in community.domains.all()) or _(
            "Nobody: it has no domain"
        )
