from datetime import date
from typing import Any

from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import generics, serializers, status
from rest_framework.permissions import SAFE_METHODS, IsAdminUser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from common.api.base import validated
from matching.models.rounds import Round, Schedule
from matching.rounds.funnel import FEWEST_MATCHED, funnels_for
from matching.rounds.outcome import SMALLEST_GROUP, members_with, supply_of
from matching.rounds.running import start_round
from matching.rounds.schedule import MOST_DATES, SETTINGS, change_schedule, schedule_new_pools, schedule_of
from matching.rounds.status import MESSAGES, round_status
from members.api.access import ApiRequest
from members.models import Pool
from members.staff import is_working_staff

LARGEST_ID = 2**63 - 1


class NextRoundSerializer(serializers.Serializer):
    next_at = serializers.DateTimeField(allow_null=True)
    is_in = serializers.BooleanField()
    reason = serializers.ChoiceField(["", *MESSAGES])
    message = serializers.CharField(allow_blank=True)
    back_at = serializers.DateTimeField(
        allow_null=True, help_text="When an open match stops keeping you out."
    )


class NextRoundView(APIView):
    @extend_schema(responses=NextRoundSerializer)
    def get(self, request: ApiRequest) -> Response:
        """When the next round is, and whether you are in it."""
        return Response(NextRoundSerializer(round_status(request.user)).data)


class IsOperator(IsAdminUser):
    """Staff with the view's `to_read` or `to_write` permission."""

    def has_permission(self, request: Request, view: Any) -> bool:
        needed = view.to_read if request.method in SAFE_METHODS else view.to_write
        return is_working_staff(request) and request.user.has_perm(f"matching.{needed}")


# The schema's own "time" format demands an offset, which a time of day in a named zone does not have.
@extend_schema_field({"type": "string", "pattern": r"^([01]\d|2[0-3]):[0-5]\d(:[0-5]\d(\.\d{1,6})?)?$"})
class LocalTimeField(serializers.TimeField):
    pass


class ScheduleSerializer(serializers.ModelSerializer):
    pool = serializers.IntegerField(source="pool_id", read_only=True)
    pool_name = serializers.CharField(source="pool.name", read_only=True)
    days = serializers.ListField(
        child=serializers.IntegerField(min_value=0, max_value=6), max_length=7, help_text="Monday is 0."
    )
    dates = serializers.ListField(
        child=serializers.DateField(), max_length=MOST_DATES, help_text="Rounds beside the weekly ones."
    )
    time = LocalTimeField()

    class Meta:
        model = Schedule
        fields = ["pool", "pool_name", *SETTINGS, "next_at"]

    def validate_days(self, days: list[int]) -> list[int]:
        return sorted(set(days))

    def validate_dates(self, dates: list[date]) -> list[str]:
        return [day.isoformat() for day in dates]


class ScheduleAccess(generics.GenericAPIView):
    permission_classes = [IsOperator]
    to_read, to_write = "view_schedule", "change_schedule"
    queryset = Schedule.objects.select_related("pool")
    serializer_class = ScheduleSerializer


class SchedulesView(ScheduleAccess, generics.ListAPIView):
    def get(self, request: Request, *args: Any, **kwargs: Any) -> Response:
        """For operators: every pool, with its schedule."""
        schedule_new_pools()
        return self.list(request)


class ScheduleView(ScheduleAccess):
    def get(self, request: Request, pool_id: int) -> Response:
        """For operators: a pool's schedule."""
        return Response(ScheduleSerializer(schedule_of(get_object_or_404(Pool, pk=pool_id).pk)).data)

    def patch(self, request: Request, pool_id: int) -> Response:
        """For operators: change a pool's schedule."""
        schedule = schedule_of(get_object_or_404(Pool, pk=pool_id).pk)
        changes = ScheduleSerializer(schedule, request.data, partial=True)
        changes.is_valid(raise_exception=True)
        for name, value in changes.validated_data.items():
            setattr(schedule, name, value)
        change_schedule(schedule=schedule)
        return Response(changes.data)


class FunnelSerializer(serializers.Serializer):
    matched = serializers.IntegerField()
    opened = serializers.IntegerField()
    answered = serializers.IntegerField()
    yes = serializers.IntegerField()
    mutual = serializers.IntegerField()
    talking = serializers.IntegerField()
    swapped = serializers.IntegerField()
    met = serializers.IntegerField(
        allow_null=True, help_text="Said so, a week after the swap. Null if you swapped in this round."
    )
    predicted_yes = serializers.FloatField(help_text="Among those who answered.")


class MembersWithSerializer(serializers.Serializer):
    none = serializers.IntegerField()
    one = serializers.IntegerField()
    more = serializers.IntegerField()


class SupplySerializer(MembersWithSerializer):
    gender = serializers.CharField()
    seeks = serializers.CharField()
    members = serializers.IntegerField()
    places = serializers.IntegerField(help_text="The most matches that they could get, together.")
    partners = serializers.IntegerField(allow_null=True, help_text="Who seek them in turn. Null if few.")
    wanted = serializers.IntegerField(allow_null=True, help_text="The partners' places.")


class RoundSerializer(serializers.ModelSerializer):
    progress = serializers.IntegerField(read_only=True, help_text="In per cent.")
    left_out = serializers.DictField(
        child=serializers.IntegerField(), help_text="How many members, by reason."
    )
    members_with = serializers.SerializerMethodField(help_text="How many got no match, one, or more.")
    supply = serializers.SerializerMethodField(
        help_text=f"By gender and gender sought. Groups of fewer than {SMALLEST_GROUP} are left out."
    )

    class Meta:
        model = Round
        exclude = ["settled_at", "shards", "match_counts"]
        validators: list[Any] = []

    @extend_schema_field(MembersWithSerializer)
    def get_members_with(self, round_: Round) -> dict[str, int]:
        return members_with(round_)

    @extend_schema_field(SupplySerializer(many=True))
    def get_supply(self, round_: Round) -> list[dict[str, Any]]:
        return supply_of(round_)


class RoundWithFunnelSerializer(RoundSerializer):
    funnel = serializers.SerializerMethodField(
        help_text=f"A match counts once for each of its members. Null if fewer than {FEWEST_MATCHED} "
        "members were matched, or while a match of yours in it is open."
    )

    @extend_schema_field(FunnelSerializer(allow_null=True))
    def get_funnel(self, round_: Round) -> Any:
        funnel = funnels_for(self.context["request"].user, [round_]).get(round_)
        return funnel and FunnelSerializer(funnel).data


class StartSerializer(serializers.Serializer):
    is_preview = serializers.BooleanField(default=False, help_text="Publish nothing.")
    after = serializers.IntegerField(
        required=False,
        min_value=0,
        max_value=LARGEST_ID,
        help_text="The id of the newest round that you have seen, or 0. If the pool has had one since, "
        "you get that one, which makes the request safe to repeat.",
    )


class RoundAccess(generics.GenericAPIView):
    permission_classes = [IsOperator]
    to_read, to_write = "view_round", "run_round"
    queryset = Round.objects.all()


class RoundsView(RoundAccess):
    serializer_class = RoundSerializer

    @extend_schema(responses=RoundSerializer(many=True))
    def get(self, request: Request, pool_id: int) -> Response:
        """For operators: a pool's rounds and previews, newest first."""
        page = self.paginate_queryset(get_object_or_404(Pool, pk=pool_id).rounds.all())
        return self.get_paginated_response(RoundSerializer(page, many=True).data)

    @extend_schema(request=StartSerializer, responses={202: RoundSerializer})
    def post(self, request: Request, pool_id: int) -> Response:
        """For operators: start a round or a preview. If one is under way, you get that one."""
        pool, asked = get_object_or_404(Pool, pk=pool_id), validated(StartSerializer, request.data)
        round_ = start_round(pool=pool, **asked)
        return Response(RoundSerializer(round_).data, status.HTTP_202_ACCEPTED)


class RoundView(RoundAccess, generics.RetrieveAPIView):
    """For operators: a round's progress, figures and funnel."""

    serializer_class = RoundWithFunnelSerializer


urlpatterns = [
    path("next-round/", NextRoundView.as_view(), name="next-round"),
    path("pools/", SchedulesView.as_view(), name="pools"),
    path("pools/<int:pool_id>/schedule/", ScheduleView.as_view(), name="schedule"),
    path("pools/<int:pool_id>/rounds/", RoundsView.as_view(), name="rounds"),
    path("rounds/<int:pk>/", RoundView.as_view(), name="round"),
]
