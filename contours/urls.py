from django.urls import path

from contours import look_picker, views

urlpatterns = [
    path("you/photo/", views.photo, name="photo"),
    path("you/photo/<uuid:public_id>/", views.photo_job, name="photo-job"),
    path("you/photo/<uuid:public_id>/keep/", views.keep, name="keep-contour"),
    path("you/contour/", views.own_contour, name="contour"),
    path("you/look/", look_picker.picker, name="look"),
    path("you/contour.svg", views.download, {"kind": "svg"}, name="contour-svg"),
    path("you/contour.png", views.download, {"kind": "png"}, name="contour-png"),
]
