from django.conf import settings
from django.contrib import admin
from django.urls import URLPattern, URLResolver, include, path
from drf_spectacular.views import SpectacularJSONAPIView, SpectacularSwaggerSplitView

from mkq import errors
from mkq.home import views

api: list[URLPattern | URLResolver] = [
    path("schema/", SpectacularJSONAPIView.as_view(), name="schema"),
    path("docs/", SpectacularSwaggerSplitView.as_view(url_name="api:schema"), name="docs"),
    path("", include("members.api.urls")),
    path("", include("about.api")),
    path("", include("notifications.api")),
    path("", include("contours.api")),
    path("", include("matching.api")),
    path("", include("chat.api")),
    path("", include("safety.api")),
]

urlpatterns = [
    path("", views.home, name="home"),
    path("unread/", views.unread, name="unread"),
    path("you/", views.you, name="you"),
    path("api/v1/", include((api, "api"))),
    path("", include("organiser.views")),
    path("", include("members.urls")),
    path("", include("about.urls")),
    path("", include("notifications.urls")),
    path("", include("contours.urls")),
    path("", include("matching.urls")),
    path("", include("chat.urls")),
    path("", include("safety.urls")),
    path("", include("mkq.launch.views")),
    path("", include("mkq.hosting.health")),
    path("admin/", admin.site.urls),
]
if settings.DEMO:
    urlpatterns.append(path("demo/", include("mkq.demo.urls")))

handler400 = errors.bad_request
handler403 = errors.forbidden
handler404 = errors.not_found
handler429 = errors.too_often  # read by allauth
handler500 = errors.server_error
