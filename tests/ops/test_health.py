from datetime import timedelta

import pytest
from django.utils import timezone
from prometheus_client.parser import text_string_to_metric_families

from harness.servers import free_port
from matching.models.rounds import Round
from mkq.hosting.tasks import pulse_worker
from notifications.models import Notice
from tests.factories import make_staff

METRICS = "/health/metrics/"


def test_a_site_without_its_redis_is_alive_but_not_ready(client, db, settings):
    assert client.get("/health/ready/").status_code == 200
    nobody_listens = f"redis://127.0.0.1:{free_port()}"
    settings.CACHES = {
        "default": {"BACKEND": "django.core.cache.backends.redis.RedisCache", "LOCATION": nobody_listens}
    }
    assert (client.get("/health/ready/").status_code, client.get("/health/live/").status_code) == (503, 200)


@pytest.mark.parametrize(
    ("token", "offered", "status"),
    [("secret", "Bearer secret", 200), ("secret", "Bearer é", 401), ("", "Bearer ", 401)],
)
def test_a_scraper_needs_the_token(client, db, settings, token, offered, status):
    settings.METRICS_TOKEN = token
    assert client.get(METRICS, headers={"Authorization": offered}).status_code == status


def test_staff_see_the_metrics_and_members_do_not(pages, member, django_assert_num_queries):
    assert pages(member).get(METRICS).status_code == 401
    pulse_worker()
    Notice.objects.create(member=member, error="SMTP 451", due_at=timezone.now() - timedelta(hours=1))
    for _ in range(2):
        Round.objects.create(pool=member.community.pool, state=Round.State.FAILED)
    operator = pages(make_staff("Operator"))
    with django_assert_num_queries(13):
        families = text_string_to_metric_families(operator.get(METRICS).text)
    figures = {one.labels.get("part", one.name): one.value for family in families for one in family.samples}
    assert (figures["mkq_members"], figures["mkq_notices_failing"], figures["mkq_rounds_failed"]) == (2, 1, 1)
    assert figures["mkq_notices_late_seconds"] >= 3600
    assert figures["worker"] < 3600 < figures["beat"]
