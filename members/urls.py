from allauth.account.urls import urlpatterns as allauth_pages
from django.urls import include, path

from members import views

# There is no change of address: it names the community, and blocks and bans hang on it.
ACCOUNT_PAGES = {
    "account_signup",
    "account_email_verification_sent",
    "account_login",
    "account_logout",
    "account_reauthenticate",
    "account_change_password",
    "account_reset_password",
    "account_confirm_password_reset_code",
    "account_complete_password_reset",
    "account_password_reset_completed",
}

urlpatterns = [
    path("accounts/", include([page for page in allauth_pages if page.name in ACCOUNT_PAGES])),
    path("you/profile/", views.profile, name="profile"),
    path("you/pause/", views.pause, name="pause"),
    path("you/resume/", views.resume, name="resume"),
    path("you/restricted/", views.restricted, name="restricted"),
]
