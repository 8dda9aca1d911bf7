"""What the OpenAPI schema says of every operation."""

from typing import Any

from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.openapi import AutoSchema

from common.api.errors import ErrorSerializer

ERRORS = {
    "400": "The input was refused.",
    "401": "No valid token or session.",
    "403": "This account may not do that.",
    "404": "No such thing, or not yours.",
    "429": "Too often.",
}


class TokenScheme(OpenApiAuthenticationExtension):
    target_class = "members.api.access.TokenAuthentication"
    name = "token"

    def get_security_definition(self, auto_schema: AutoSchema) -> dict[str, str]:
        return {"type": "apiKey", "in": "header", "name": "X-Session-Token"}


class Schema(AutoSchema):
    def get_operation(self, *args: Any, **kwargs: Any) -> dict[str, Any] | None:
        if operation := super().get_operation(*args, **kwargs):
            content = {
                "application/json": {"schema": self.resolve_serializer(ErrorSerializer, "response").ref}
            }
            errors = {status: {"description": text, "content": content} for status, text in ERRORS.items()}
            operation["responses"] = dict(sorted((errors | operation["responses"]).items()))
        return operation
