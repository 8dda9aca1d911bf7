from matching.api import matches, ratings, rounds, tastes

urlpatterns = [*ratings.urlpatterns, *tastes.urlpatterns, *rounds.urlpatterns, *matches.urlpatterns]
