from django.urls import path

from mkq.demo import views

urlpatterns = [
    path("", views.guide, name="demo"),
    path("mail/", views.mail, name="demo-mail"),
    path("login/", views.log_in, name="demo-login"),
    path("round/", views.run_round, name="demo-round"),
]
