from uuid import UUID

from django.http import HttpResponse
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.response import Response
from rest_framework.views import APIView

from common.api.base import validated
from contours import look_picker, own_contour, photos
from contours.downloads import contour_file
from contours.maths.geometry.drawing import svg
from contours.models import Contour, PhotoJob
from contours.own_look import look_of
from members.api.access import ApiRequest


class PhotoSerializer(serializers.Serializer):
    photo = serializers.FileField(
        allow_empty_file=True, help_text="JPEG, HEIC, PNG, WebP or AVIF, up to 30 MB, or a contour file."
    )


class RingSerializer(serializers.Serializer):
    """A circle on the upright photo, which is `width` by `height` with 100 as its longer side."""

    x = serializers.IntegerField()
    y = serializers.IntegerField()
    radius = serializers.IntegerField()
    width = serializers.IntegerField()
    height = serializers.IntegerField()


class PhotoJobSerializer(serializers.Serializer):
    id = serializers.UUIDField(source="public_id")
    state = serializers.ChoiceField(PhotoJob.State.choices, source="outcome")
    reason = serializers.CharField(allow_blank=True, help_text="Why the photo was refused.")
    message = serializers.CharField(allow_blank=True, help_text="What to do about a refusal or failure.")
    face_taken = RingSerializer(allow_null=True, help_text="Which face was traced, if there are several.")
    svg = serializers.SerializerMethodField()

    def get_svg(self, job: PhotoJob) -> str | None:
        return svg(job.points, self.context["look"]) if job.state == PhotoJob.State.TRACED else None


class ContourSerializer(serializers.ModelSerializer[Contour]):
    features = serializers.ListField(child=serializers.FloatField())
    svg = serializers.SerializerMethodField()

    class Meta:
        model = Contour
        fields = ["svg", "features", "pipeline_version", "created_at"]

    def get_svg(self, contour: Contour) -> str:
        return svg(contour.points, self.context["look"])


def _drawn(shape: type[serializers.Serializer], row: Contour | PhotoJob, request: ApiRequest) -> object:
    return shape(row, context={"look": look_of(request.user)}).data


class PhotosView(APIView):
    parser_classes = [MultiPartParser]

    @extend_schema(request=PhotoSerializer, responses={202: PhotoJobSerializer})
    def post(self, request: ApiRequest) -> Response:
        """Send a photo to be traced, then poll the job."""
        upload = validated(PhotoSerializer, request.data)
        job = photos.submit_photo(member=request.user, photo=upload["photo"].read())
        return Response(_drawn(PhotoJobSerializer, job, request), status=202)


class PhotoJobView(APIView):
    @extend_schema(responses=PhotoJobSerializer)
    def get(self, request: ApiRequest, public_id: UUID) -> Response:
        """How the tracing went."""
        return Response(_drawn(PhotoJobSerializer, photos.photo_job_for(request.user, public_id), request))


class KeepView(APIView):
    @extend_schema(request=None, responses=ContourSerializer)
    def post(self, request: ApiRequest, public_id: UUID) -> Response:
        """Make the traced contour yours, in place of any earlier one."""
        kept = photos.keep_contour(member=request.user, public_id=public_id)
        return Response(_drawn(ContourSerializer, kept, request))


class ContourView(APIView):
    @extend_schema(responses=ContourSerializer)
    def get(self, request: ApiRequest) -> Response:
        """Your exact contour and its 94 features."""
        return Response(_drawn(ContourSerializer, own_contour.contour_for(request.user), request))


class ContourPictureView(APIView):
    @extend_schema(responses={(200, "image/png"): bytes})
    def get(self, request: ApiRequest) -> HttpResponse:
        """Your contour file: a PNG of your portrait that also carries its points."""
        return contour_file(request.user, "png")


urlpatterns = [
    path("me/contour/", ContourView.as_view(), name="contour"),
    path("me/contour/picture/", ContourPictureView.as_view(), name="contour-picture"),
    path("me/look/", look_picker.LookView.as_view(), name="look"),
    path("me/look/preview/", look_picker.PreviewView.as_view(), name="look-preview"),
    path("photos/", PhotosView.as_view(), name="photos"),
    path("photos/<uuid:public_id>/", PhotoJobView.as_view(), name="photo-job"),
    path("photos/<uuid:public_id>/keep/", KeepView.as_view(), name="keep-contour"),
]
