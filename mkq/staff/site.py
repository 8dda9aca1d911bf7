from typing import Any

from django.conf import settings
from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _


class AdminSite(admin.AdminSite):
    site_header = site_title = settings.SITE_NAME
    index_title = _("Running the site")

    def has_permission(self, request: HttpRequest) -> bool:
        from members.staff import is_working_staff

        return is_working_staff(request)

    def admin_view(self, view: Any, cacheable: bool = False) -> Any:
        from common.double_clicks import carried_out_once

        return super().admin_view(carried_out_once(view), cacheable)

    def password_change(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> Any:
        return redirect("account_change_password")

    def login(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> HttpResponse:
        """Staff log in like everybody else, under the same rate limits."""
        from allauth.account.decorators import secure_admin_login

        member: Any = request.user
        if member.is_staff and not self.has_permission(request):
            return redirect("mfa_index" if member.in_good_standing else "restricted")
        return secure_admin_login(super().login)(request, extra_context)
