from django.urls import path

from about import views

urlpatterns = [path("you/about/", views.about, name="about")]
