"""The API's one error format."""

from collections.abc import Iterator
from typing import Any

from django.core.exceptions import NON_FIELD_ERRORS, ValidationError
from django.http import Http404
from rest_framework import exceptions, serializers
from rest_framework.response import Response
from rest_framework.serializers import as_serializer_error
from rest_framework.settings import api_settings

from common.limits import TooOften


class ProblemSerializer(serializers.Serializer):
    code = serializers.CharField()
    message = serializers.CharField(help_text="Fit to show to a member.")
    param = serializers.CharField(required=False, help_text="The field at fault.")


class ErrorSerializer(serializers.Serializer):
    status = serializers.IntegerField()
    errors = ProblemSerializer(many=True)  # type: ignore[assignment]


def error_body(status: int, code: str, message: str) -> dict[str, Any]:
    return {"status": status, "errors": [{"code": code, "message": message}]}


def respond_to_error(error: Exception, context: dict[str, Any]) -> Response | None:
    from rest_framework.views import exception_handler  # which imports the settings that name this module

    if isinstance(error, TooOften):
        error = exceptions.Throttled(detail=error.messages[0], code=error.code)
    elif isinstance(error, ValidationError):
        error = exceptions.ValidationError(as_serializer_error(error))
    elif isinstance(error, Http404):
        error = exceptions.NotFound()
    if response := exception_handler(error, context):
        response.data = {"status": response.status_code, "errors": list(_flatten(response.data))}
    return response


def _flatten(detail: Any, param: str = "") -> Iterator[dict[str, str]]:
    if isinstance(detail, dict):
        for name, inner in detail.items():
            general = name in {"detail", NON_FIELD_ERRORS, api_settings.NON_FIELD_ERRORS_KEY}
            yield from _flatten(inner, param or ("" if general else str(name)))
    elif isinstance(detail, list):
        for inner in detail:
            yield from _flatten(inner, param)
    else:
        yield {"code": detail.code, "message": str(detail)} | ({"param": param} if param else {})
