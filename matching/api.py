from django.urls import include, path

urlpatterns = [
    path("", include("matching.tastes.api")),
    path("", include("matching.rounds.api")),
    path("", include("matching.matches.api")),
]
