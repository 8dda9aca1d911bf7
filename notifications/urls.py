from django.urls import path

from notifications import pwa, views

urlpatterns = [
    path("you/notifications/", views.notification_settings, name="notification-settings"),
    path("unsubscribe/<token>/", views.unsubscribe, name="unsubscribe"),
    path("manifest.webmanifest", pwa.manifest, name="manifest"),
    path("service-worker.js", pwa.service_worker, name="service-worker"),
    path("offline/", pwa.offline, name="offline"),
]
