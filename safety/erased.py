"""A request that its member's erasure overtakes finds rows gone from under it, wherever it had got to."""

from http import HTTPStatus

from django.contrib import messages
from django.contrib.auth import logout
from django.core.exceptions import ObjectDoesNotExist, ValidationError
from django.db import DatabaseError, transaction
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.utils.deprecation import MiddlewareMixin
from django.utils.translation import gettext as _

from common.api.errors import error_body
from members.models import Member

ROWS_GONE = (DatabaseError, ObjectDoesNotExist, ValidationError)


class ErasedMeanwhile(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not isinstance(error, ROWS_GONE) or not isinstance(request.user, Member):
            return None
        with transaction.atomic():
            if request.user.lock():  # which waits for an erasure that is under way
                return None
        said = _("This account has been erased.")
        if request.path.startswith("/api/"):
            status = HTTPStatus.UNAUTHORIZED
            return JsonResponse(error_body(status, "not_authenticated", said), status=status)
        logout(request)
        messages.info(request, said)
        return redirect("home")
