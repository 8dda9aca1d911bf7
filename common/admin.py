"""What the admin's large tables share."""

from functools import cached_property
from typing import Any

from django.contrib import admin
from django.core.paginator import Paginator
from django.http import HttpRequest


class CappedPaginator(Paginator):
    """Counting a large table costs more than showing a page of it. Search and filters reach the rest."""

    CAP = 2_000

    @cached_property
    def count(self) -> int:
        return self.object_list.values("pk")[: self.CAP].count()  # type: ignore[attr-defined]


class LargeTableAdmin(admin.ModelAdmin):
    paginator = CappedPaginator
    show_full_result_count = False
    show_facets = admin.ShowFacets.NEVER
    list_per_page = 50
    ordering = ["-pk"]
    sortable_by = []
    change_list_template = "admin/large_table.html"

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        """Only the listed filters. Django lets a URL filter on any column, which tells what a page hides."""
        offered = {getattr(entry, "parameter_name", entry) for entry in self.list_filter}
        return lookup.removesuffix("__exact").removesuffix("__isnull").removesuffix("__id") in offered


class ReadOnlyAdmin(LargeTableAdmin):
    """For rows that only the site's own actions write."""

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False
