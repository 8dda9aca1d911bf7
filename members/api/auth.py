"""Signing up and logging in from an app.

allauth's headless views do the work, with the same rules and rate limits as the pages.
These views give them the schema and the error format of the rest of the API.
"""

import json
from typing import Any

from allauth.core.exceptions import ImmediateHttpResponse
from allauth.headless.account import views as allauth
from allauth.headless.account.inputs import RequestPasswordResetInput, SignupInput
from allauth.headless.constants import Client
from allauth.headless.mfa.views import AuthenticateView
from django.http import HttpRequest, HttpResponse
from django.urls import path
from django.utils.translation import gettext_lazy as _
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from common.api.base import validated
from common.api.errors import ErrorSerializer, error_body
from members.joining_form import AdmissionForm
from members.login.codes import Purpose, ResetRequestForm, resend_signup_code, waiting_code

# allauth sends these without words.
UNEXPLAINED = {
    401: ("not_authenticated", _("Log in first.")),
    409: ("wrong_step", _("This token is not at that step, or its code has run out. Ask for a code again.")),
    410: ("token_expired", _("This token is no longer valid. Log in again without it.")),
    429: ("too_often", _("That was a lot of tries. Wait a few minutes.")),
}

TOKEN_IF_ANY: Any = [{}, {"token": []}]


def secret() -> serializers.CharField:
    return serializers.CharField(trim_whitespace=False, max_length=1000)


class AddressSerializer(serializers.Serializer):
    email = serializers.EmailField()


class LoginSerializer(AddressSerializer):
    password = secret()


class SignupSerializer(LoginSerializer):
    invite_code = serializers.CharField(required=False, allow_blank=True)


class CodeSerializer(serializers.Serializer):
    key = serializers.CharField(help_text="The mailed code.")


class SecondFactorSerializer(serializers.Serializer):
    code = serializers.CharField(help_text="From an authenticator app, or a recovery code.")


class ResetSerializer(CodeSerializer):
    password = secret()


class PasswordChangeSerializer(serializers.Serializer):
    current_password = secret()
    new_password = secret()


class SessionSerializer(serializers.Serializer):
    token = serializers.CharField(allow_null=True, help_text="Send it as `X-Session-Token` from now on.")
    logged_in = serializers.BooleanField()


class AdmissionInput(SignupInput, AdmissionForm):
    pass


class SignupView(allauth.SignupView):
    input_class = AdmissionInput


class ResendView(allauth.ResendEmailVerificationCodeView):
    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if not (waiting := waiting_code(request, Purpose.SIGNUP)):
            return HttpResponse(status=409)
        resend_signup_code(request, waiting)
        return HttpResponse()


class ResetRequestInput(RequestPasswordResetInput, ResetRequestForm):
    pass


class ResetRequestView(allauth.RequestPasswordResetView):
    input_class = ResetRequestInput


class Step(APIView):
    """Checks the shape of what was sent, hands the request to allauth, and puts the reply in our format."""

    authentication_classes = ()
    permission_classes = [AllowAny]
    needs_login = False

    def setup(self, request: HttpRequest, *args: Any, **kwargs: Any) -> None:
        super().setup(request, *args, **kwargs)
        self.plain_request = request  # allauth takes Django's request, which DRF is about to wrap

    def delegate(self, request: Request, view: Any, expects: Any = serializers.Serializer) -> Response:
        # Reading the body first keeps it, so that both DRF and allauth can parse it.
        validated(expects, request.data if request.body else {})
        try:
            response = view.as_api_view(client=Client.APP)(self.plain_request)
        except ImmediateHttpResponse as interruption:  # as for a token that has ended
            response = interruption.response
        status, answer = response.status_code, json.loads(response.content or "{}")
        if "errors" in answer:
            return Response(answer, status=status)
        # allauth also answers 401 to a step that went well but leaves the app short of a login.
        goes_on = any(flow.get("is_pending") for flow in answer.get("data", {}).get("flows", []))
        went_well = (goes_on and not self.needs_login) or request.method == "DELETE"
        if status != 200 and not (status == 401 and went_well):
            code, message = UNEXPLAINED.get(status, ("invalid", _("Send a JSON object.")))
            return Response(error_body(status, code, str(message)), status=status)
        meta = answer.get("meta", {})
        token = None if request.method == "DELETE" else request.headers.get("X-Session-Token")
        return Response(
            {"token": meta.get("session_token", token), "logged_in": bool(meta.get("is_authenticated"))}
        )


def _described(summary: str, expects: type[serializers.Serializer] | None = None) -> Any:
    responses = {200: SessionSerializer, 409: ErrorSerializer, 410: ErrorSerializer}
    return extend_schema(request=expects, responses=responses, description=summary, auth=TOKEN_IF_ANY)


class SignUp(Step):
    @_described("Sign up. A code is mailed.", SignupSerializer)
    def post(self, request: Request) -> Response:
        return self.delegate(request, SignupView, SignupSerializer)


class ConfirmAddress(Step):
    @_described("Confirm the address, and log in.", CodeSerializer)
    def post(self, request: Request) -> Response:
        return self.delegate(request, allauth.VerifyEmailView, CodeSerializer)


class ResendCode(Step):
    @_described("Mail the code again, with fresh time and tries.")
    def post(self, request: Request) -> Response:
        return self.delegate(request, ResendView)


class LogIn(Step):
    @_described("Log in.", LoginSerializer)
    def post(self, request: Request) -> Response:
        return self.delegate(request, allauth.LoginView, LoginSerializer)


class GiveSecondFactor(Step):
    @_described("Finish a login with a second factor.", SecondFactorSerializer)
    def post(self, request: Request) -> Response:
        return self.delegate(request, AuthenticateView, SecondFactorSerializer)


class LogOut(Step):
    @_described("Log out.")
    def delete(self, request: Request) -> Response:
        return self.delegate(request, allauth.SessionView)


class RequestReset(Step):
    @_described("Mail a reset code.", AddressSerializer)
    def post(self, request: Request) -> Response:
        return self.delegate(request, ResetRequestView, AddressSerializer)


class ResetPassword(Step):
    @_described("Set a new password with the code.", ResetSerializer)
    def post(self, request: Request) -> Response:
        return self.delegate(request, allauth.ResetPasswordView, ResetSerializer)


class ChangePassword(Step):
    needs_login = True

    @_described("Change the password. Every other token and session ends.", PasswordChangeSerializer)
    def post(self, request: Request) -> Response:
        return self.delegate(request, allauth.ChangePasswordView, PasswordChangeSerializer)


urlpatterns = [
    path("auth/signup/", SignUp.as_view(), name="auth-signup"),
    path("auth/email/verify/", ConfirmAddress.as_view(), name="auth-email-verify"),
    path("auth/email/verify/resend/", ResendCode.as_view(), name="auth-email-verify-resend"),
    path("auth/login/", LogIn.as_view(), name="auth-login"),
    path("auth/login/code/", GiveSecondFactor.as_view(), name="auth-login-code"),
    path("auth/session/", LogOut.as_view(), name="auth-session"),
    path("auth/password/request/", RequestReset.as_view(), name="auth-password-request"),
    path("auth/password/reset/", ResetPassword.as_view(), name="auth-password-reset"),
    path("auth/password/change/", ChangePassword.as_view(), name="auth-password-change"),
]
