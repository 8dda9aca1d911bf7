from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from django.http import HttpResponse
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.generics import ListAPIView
from rest_framework.permissions import IsAuthenticated
from rest_framework.response import Response
from rest_framework.views import APIView

from common.api.base import validated
from matching.matches.fetching import match_for
from members.api.access import ApiRequest
from safety import blocks, never_match
from safety.erasure import erase_own_account
from safety.export import export_file
from safety.models import Decision, Report
from safety.moderation import decisions_about
from safety.reports import LONGEST_NOTE, report_match, reports_by
from safety.withdrawal import withdraw_consent


class AddressesSerializer(serializers.Serializer):
    text = serializers.CharField(
        max_length=never_match.LONGEST_PASTE, help_text="One or many addresses, in any layout."
    )


class NeverMatchSerializer(serializers.Serializer):
    count = serializers.IntegerField(help_text="The list keeps only hashes, so it cannot be read back.")


class ListedSerializer(NeverMatchSerializer):
    addresses = serializers.ListField(child=serializers.CharField(), help_text="As we read them.")
    lines_without_address = serializers.ListField(child=serializers.CharField())


class NewReportSerializer(serializers.Serializer):
    reason = serializers.ChoiceField(Report.Reason.choices)
    note = serializers.CharField(max_length=LONGEST_NOTE, allow_blank=True, default="")
    block = serializers.BooleanField(default=True)


class ReportSerializer(serializers.ModelSerializer[Report]):
    id = serializers.UUIDField(source="public_id")
    match = serializers.UUIDField(source="match.public_id", allow_null=True)

    class Meta:
        model = Report
        fields = ["id", "match", "reason", "note", "created_at", "decided_at"]


class DecisionSerializer(serializers.ModelSerializer[Decision]):
    class Meta:
        model = Decision
        fields = ["action", "message", "until", "created_at"]


class EraseSerializer(serializers.Serializer):
    password = serializers.CharField(trim_whitespace=False, max_length=1000)


def _list_size(request: ApiRequest) -> dict[str, Any]:
    return {"count": never_match.list_of(request.user).count()}


class NeverMatchView(APIView):
    @extend_schema(responses=NeverMatchSerializer)
    def get(self, request: ApiRequest) -> Response:
        """How many addresses are on your never-match list."""
        return Response(_list_size(request))

    @extend_schema(request=AddressesSerializer, responses=ListedSerializer)
    def post(self, request: ApiRequest) -> Response:
        """Add addresses, whether or not they have joined. If one is mistyped, none is added."""
        pasted = never_match.list_addresses(
            member=request.user, **validated(AddressesSerializer, request.data)
        )
        return Response(_list_size(request) | vars(pasted))

    @extend_schema(responses={204: None})
    def delete(self, request: ApiRequest) -> Response:
        """Empty the list."""
        never_match.clear_list(member=request.user)
        return Response(status=204)


class UnlistView(APIView):
    @extend_schema(request=AddressesSerializer, responses=NeverMatchSerializer)
    def post(self, request: ApiRequest) -> Response:
        """Take addresses off your never-match list."""
        never_match.unlist_addresses(member=request.user, **validated(AddressesSerializer, request.data))
        return Response(_list_size(request))


class UnmatchView(APIView):
    @extend_schema(request=None, responses={204: None})
    def post(self, request: ApiRequest, public_id: UUID) -> Response:
        """Leave a match for good. A chat ends for both; before two yeses, they see only silence."""
        blocks.unmatch(side=match_for(request.user, public_id))
        return Response(status=204)


class BlockView(APIView):
    @extend_schema(request=None, responses={204: None})
    def post(self, request: ApiRequest, public_id: UUID) -> Response:
        """Unmatch, and never be paired with any account at their address."""
        blocks.block(side=match_for(request.user, public_id))
        return Response(status=204)


class ReportView(APIView):
    @extend_schema(request=NewReportSerializer, responses={201: ReportSerializer})
    def post(self, request: ApiRequest, public_id: UUID) -> Response:
        """Report a match, even one that is over. Moderators get a copy of the conversation."""
        side = match_for(request.user, public_id)
        report = report_match(side=side, **validated(NewReportSerializer, request.data))
        return Response(ReportSerializer(report).data, status=201)


class ReportsView(ListAPIView[Report]):
    """The reports that you have made, newest first."""

    request: ApiRequest
    serializer_class = ReportSerializer
    queryset = Report.objects.none()  # names the model for the schema

    def get_queryset(self) -> QuerySet[Report]:
        return reports_by(self.request.user)


class DecisionsView(ListAPIView[Decision]):
    """Moderators' warnings, suspensions and bans of your account, newest first."""

    request: ApiRequest
    permission_classes = [IsAuthenticated]
    serializer_class = DecisionSerializer
    queryset = Decision.objects.none()

    def get_queryset(self) -> QuerySet[Decision]:
        return decisions_about(self.request.user)


class ExportView(APIView):
    permission_classes = [IsAuthenticated]

    @extend_schema(responses=dict[str, Any])
    def get(self, request: ApiRequest) -> HttpResponse:
        """All your data, as one JSON document."""
        return export_file(member=request.user)


class WithdrawView(APIView):
    permission_classes = [IsAuthenticated]

    @extend_schema(request=None, responses={204: None})
    def post(self, request: ApiRequest) -> Response:
        """Withdraw your consent. Your contour, ratings and genders sought are deleted; your chats stay."""
        withdraw_consent(member=request.user)
        return Response(status=204)


class EraseView(APIView):
    permission_classes = [IsAuthenticated]

    @extend_schema(request=EraseSerializer, responses={204: None})
    def post(self, request: ApiRequest) -> Response:
        """Erase your account, at once and for good."""
        erase_own_account(member=request.user, **validated(EraseSerializer, request.data))
        return Response(status=204)


urlpatterns = [
    path("me/never-match/", NeverMatchView.as_view(), name="never-match"),
    path("me/never-match/remove/", UnlistView.as_view(), name="unlist"),
    path("me/reports/", ReportsView.as_view(), name="reports"),
    path("me/decisions/", DecisionsView.as_view(), name="decisions"),
    path("me/consent/withdraw/", WithdrawView.as_view(), name="withdraw"),
    path("me/export/", ExportView.as_view(), name="export"),
    path("me/erase/", EraseView.as_view(), name="erase"),
    path("matches/<uuid:public_id>/unmatch/", UnmatchView.as_view(), name="unmatch"),
    path("matches/<uuid:public_id>/block/", BlockView.as_view(), name="block"),
    path("matches/<uuid:public_id>/report/", ReportView.as_view(), name="report"),
]
