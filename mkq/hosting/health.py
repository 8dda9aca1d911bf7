"""Endpoints for whatever watches the site."""

from collections.abc import Iterator
from datetime import datetime
from http import HTTPStatus

from django.conf import settings
from django.core.cache import cache
from django.db import Error, connection
from django.db.models import Max, Min
from django.http import HttpRequest, HttpResponse
from django.urls import path
from django.utils import timezone
from django.utils.crypto import constant_time_compare
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest
from prometheus_client.core import GaugeMetricFamily as Gauge
from redis import RedisError

from contours.models import PhotoJob
from matching.models.rounds import Round, Schedule
from members.models import Member
from members.staff import is_working_staff
from mkq.models import Heartbeat
from notifications import delivery
from safety.models import Report


def alive(request: HttpRequest) -> HttpResponse:
    return _text("ok")


def ready(request: HttpRequest) -> HttpResponse:
    """Whether this process can serve a member."""
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1")
        cache.get("ready")
    except Error:
        return _text("no database", HTTPStatus.SERVICE_UNAVAILABLE)
    except RedisError:
        return _text("no redis", HTTPStatus.SERVICE_UNAVAILABLE)
    return _text("ok")


def metrics(request: HttpRequest) -> HttpResponse:
    token, offered = settings.METRICS_TOKEN, request.headers.get("Authorization", "")
    if (token and constant_time_compare(offered, f"Bearer {token}")) or is_working_staff(request):
        return HttpResponse(generate_latest(SiteCollector()), content_type=CONTENT_TYPE_PLAIN_0_0_4)
    refusal = _text("Log in as staff, or send MKQ_METRICS_TOKEN as a bearer token.", HTTPStatus.UNAUTHORIZED)
    refusal["WWW-Authenticate"] = "Bearer"
    return refusal


class SiteCollector:
    """Every figure comes from the database, so any web process gives the same answer."""

    def collect(self) -> Iterator[Gauge]:
        members = Member.objects.filter(confirmed_at__isnull=False)
        yield Gauge("mkq_members", "Confirmed accounts", members.count())

        seen = dict(Heartbeat.objects.values_list("part", "at"))
        ages = Gauge("mkq_heartbeat_age_seconds", "Since a process was last seen working", labels=["part"])
        for part in Heartbeat.Part.values:
            ages.add_metric([part], _since(seen[part]) if part in seen else float("inf"))
        yield ages

        notices = delivery.waiting()
        oldest = notices.aggregate(at=Min("due_at"))["at"]
        yield Gauge("mkq_notices_waiting", "Mails and pushes not yet sent", notices.count())
        yield Gauge("mkq_notices_failing", "Of those, being retried", notices.filter(error__gt="").count())
        yield Gauge("mkq_notices_late_seconds", "How overdue the latest of them is", _since(oldest))

        photos = PhotoJob.objects.filter(state__in=PhotoJob.UNDER_WAY)
        yield Gauge("mkq_photos_waiting", "Photos not yet traced", photos.count())

        rounds = Round.objects.filter(is_preview=False)
        newest = rounds.filter(pk__in=rounds.values("pool").annotate(newest=Max("pk")).values("newest"))
        slot = Schedule.objects.aggregate(at=Min("next_at"))["at"]
        yield Gauge("mkq_rounds_late_seconds", "How overdue the start of a round is", _since(slot))
        yield Gauge(
            "mkq_rounds_under_way", "Rounds running", rounds.filter(state__in=Round.UNDER_WAY).count()
        )
        failed = newest.filter(state=Round.State.FAILED)
        yield Gauge("mkq_rounds_failed", "Pools whose last round failed", failed.count())

        reports = Report.objects.filter(decided_at=None)
        yield Gauge("mkq_reports_waiting", "Reports that no moderator has decided", reports.count())


def _since(moment: datetime | None) -> float:
    return max((timezone.now() - moment).total_seconds(), 0) if moment else 0


def _text(words: str, status: HTTPStatus = HTTPStatus.OK) -> HttpResponse:
    return HttpResponse(words, content_type="text/plain", status=status)


urlpatterns = [
    path("health/live/", alive, name="health-live"),
    path("health/ready/", ready, name="health-ready"),
    path("health/metrics/", metrics, name="health-metrics"),
]
