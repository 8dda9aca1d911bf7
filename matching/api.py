from django.urls import include, path

from matching.matches.own_card import OwnCardView

urlpatterns = [
    path("", include("matching.tastes.api")),
    path("", include("matching.rounds.api")),
    path("", include("matching.matches.api")),
    path("me/card/", OwnCardView.as_view(), name="own-card"),
]
