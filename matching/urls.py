from django.urls import include, path

urlpatterns = [path("", include("matching.tastes.views")), path("", include("matching.matches.views"))]
