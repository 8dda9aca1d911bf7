"""Validation and paging for every API view."""

from typing import Any

from rest_framework.pagination import CursorPagination
from rest_framework.serializers import Serializer


def validated(shape: type[Serializer], data: Any, *, partial: bool = False) -> dict[str, Any]:
    given = shape(data=data, partial=partial)
    given.is_valid(raise_exception=True)
    return given.validated_data


class NewestFirst(CursorPagination):
    ordering = "-pk"
    page_size = 30
