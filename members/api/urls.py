from django.urls import path

from members.api import auth, consent, profile

urlpatterns = [
    *auth.urlpatterns,
    path("me/", profile.ProfileView.as_view(), name="me"),
    path("me/consent/", consent.ConsentView.as_view(), name="consent"),
    path("me/pause/", profile.PauseView.as_view(), name="pause"),
]
