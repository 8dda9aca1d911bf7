from allauth.account.urls import urlpatterns as allauth_pages
from allauth.mfa.base import views as mfa
from allauth.mfa.recovery_codes import views as recovery
from allauth.mfa.totp import views as totp
from allauth.mfa.webauthn import views as passkeys
from django.urls import include, path, reverse_lazy
from django.views.generic import RedirectView

from members import consent_page, moving_page, views
from members.language_page import language
from members.login import expiry
from members.login import views as login

# Not allauth's change of address: blocks and bans have to follow one, which `moving` sees to.
ACCOUNT_PAGES = {
    "account_signup",
    "account_login",
    "account_logout",
    "account_reauthenticate",
    "account_change_password",
    "account_reset_password",
    "account_password_reset_completed",
}

remove_passkey = passkeys.RemoveWebAuthnView.as_view(success_url=reverse_lazy("mfa_index"))
second_factors = [
    path("login/code/", mfa.authenticate, name="mfa_authenticate"),
    path("login/passkey/", passkeys.login_webauthn, name="mfa_login_webauthn"),
    path("security/", mfa.index, name="mfa_index"),
    path("security/passkeys/add/", passkeys.add_webauthn, name="mfa_add_webauthn"),
    path("security/passkeys/<int:pk>/remove/", remove_passkey, name="mfa_remove_webauthn"),
    path("security/app/", totp.activate_totp, name="mfa_activate_totp"),
    path("security/app/remove/", totp.deactivate_totp, name="mfa_deactivate_totp"),
    path("security/codes/", recovery.view_recovery_codes, name="mfa_view_recovery_codes"),
    path("security/codes/new/", recovery.generate_recovery_codes, name="mfa_generate_recovery_codes"),
]

mailed_codes = [
    path("confirm-email/", login.confirm_address, name="account_email_verification_sent"),
    path("password/reset/confirm/", login.confirm_reset, name="account_confirm_password_reset_code"),
    path("password/reset/complete/", login.complete_reset, name="account_complete_password_reset"),
]

urlpatterns = [
    path("accounts/", include(second_factors + mailed_codes)),
    path("accounts/", include([page for page in allauth_pages if page.name in ACCOUNT_PAGES])),
    path("accounts/", include("members.sign_on.urls")),
    # allauth sends here whoever goes back to the code's page once logged in.
    path("accounts/email/", RedirectView.as_view(pattern_name="home"), name="account_email"),
    path("accounts/current/", expiry.current_login, name="current-login"),
    path("you/consent/", consent_page.consent, name="consent"),
    path("language/", language, name="language"),
    path("you/profile/", views.profile, name="profile"),
    path("you/address/", moving_page.move, name="move"),
    path("you/address/confirm/", moving_page.confirm, name="confirm-move"),
    path("you/pause/", views.pause, name="pause"),
    path("you/resume/", views.resume, name="resume"),
    path("you/restricted/", views.restricted, name="restricted"),
    path("you/no-community/", views.no_community, name="no-community"),
]
