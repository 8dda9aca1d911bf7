from matching.views import matches, rate, your_type

urlpatterns = [*rate.urlpatterns, *your_type.urlpatterns, *matches.urlpatterns]
