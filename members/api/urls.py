from django.urls import path

from members.api import auth, profile

urlpatterns = [
    *auth.urlpatterns,
    path("me/", profile.ProfileView.as_view(), name="me"),
    path("me/pause/", profile.PauseView.as_view(), name="pause"),
]
