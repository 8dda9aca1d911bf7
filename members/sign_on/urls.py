"""allauth builds the URLs that it gives a provider from these names. Each number is a community's id."""

from allauth.account import views as allauth
from django.urls import path
from django.views.generic import RedirectView

from members.sign_on import views

urlpatterns = [
    path("sso/<int:community_id>/", views.start, name="sign-on"),
    path("sso/<int:provider_id>/callback/", views.openid_callback, name="openid_connect_callback"),
    path("sso/<int:organization_slug>/metadata/", views.saml_metadata, name="saml_metadata"),
    path("sso/<int:organization_slug>/acs/", views.saml_answer, name="saml_acs"),
    path("sso/<int:organization_slug>/acs/finish/", views.saml_finish, name="saml_finish_acs"),
    # allauth needs the name. Single logout is not offered, so it leads to the usual page.
    path(
        "sso/<int:organization_slug>/logout/", RedirectView.as_view(url="/accounts/logout/"), name="saml_sls"
    ),
    path("password/set/", views.no_password, name="account_set_password"),
    path(
        "reauthenticate/code/",
        allauth.request_reauthentication_code,
        name="account_request_reauthentication_code",
    ),
    path(
        "reauthenticate/code/confirm/",
        allauth.confirm_reauthentication_code,
        name="account_confirm_reauthentication_code",
    ),
]
