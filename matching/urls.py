from django.urls import include, path

from matching.matches.own_card import own_card

urlpatterns = [
    path("", include("matching.tastes.views")),
    path("", include("matching.matches.views")),
    path("you/card/", own_card, name="own-card"),
]
