"""The Celery application, and everything that runs on a timer."""

import os
from datetime import timedelta
from typing import Any

from celery import Celery, signals
from celery.contrib.django.task import DjangoTask
from celery.schedules import crontab
from django.conf import settings
from django.db import transaction
from kombu import Queue

from common.postgres import stop_pooling

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "mkq.settings")

PULSE = timedelta(seconds=5)
SOON = timedelta(seconds=15)

# Beat counts intervals from its own start, so anything rarer than a minute goes by the clock.
PERIODIC: dict[str, timedelta | crontab] = {
    "mkq.hosting.tasks.pulse_worker": PULSE,
    "mkq.hosting.tasks.pulse_photo_worker": PULSE,
    "members.tasks.clear_stale_accounts": crontab(minute="5"),
    "notifications.tasks.deliver_notices": SOON,
    "notifications.tasks.clear_old_notices": crontab(minute="10"),
    "contours.tasks.sweep_photo_jobs": SOON,
    "contours.tasks.refit_decks": crontab(minute="15"),
    "matching.tastes.tasks.refit_tastes": crontab(minute="20"),
    "matching.rounds.tasks.sweep_rounds": SOON,
    "matching.matches.tasks.follow_up_matches": timedelta(minutes=1),
    "mkq.launch.tasks.nudge_newcomers": crontab(minute="35"),
    "safety.tasks.sweep_dormant_accounts": crontab(minute="30"),
    "chat.tasks.sweep_unread": SOON,
    "safety.tasks.clear_old_evidence": crontab(minute="25"),
}


class Task(DjangoTask):
    def delay_on_commit(self, *args: Any, **kwargs: Any) -> None:
        # The job's row is safe by then and a sweep will find it, so a broker that is down fails no request.
        transaction.on_commit(lambda: self.delay(*args, **kwargs), robust=True)


app = Celery("mkq", task_cls=Task)
app.config_from_object("django.conf:settings", namespace="CELERY")
app.conf.update(
    task_ignore_result=True,
    task_default_queue="general",
    task_queues=[Queue("general"), Queue("photos", routing_key="photos")],
    task_routes={
        name: {"queue": "photos"}
        for name in ["contours.tasks.trace_photo", "mkq.hosting.tasks.pulse_photo_worker"]
    },
    worker_prefetch_multiplier=1,
    broker_connection_max_retries=None,
    beat_scheduler="mkq.hosting.tasks.Scheduler",
    beat_schedule={name: {"task": name, "schedule": when} for name, when in PERIODIC.items()},
)
app.set_default()
app.autodiscover_tasks()


@signals.setup_logging.connect
def keep_djangos_logging(**kwargs: Any) -> None:
    """Celery sets up its own logging, which would quote errors in full, unless this signal has a receiver."""


@signals.celeryd_init.connect
@signals.beat_init.connect
def connect_directly(**kwargs: Any) -> None:
    # A forked worker closes its pool after every task, so it would build one for each.
    if not settings.EMBEDDED:
        stop_pooling()
