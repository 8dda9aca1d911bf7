"""The Celery application, and everything that runs on a timer."""

import os
from datetime import timedelta
from typing import Any

from celery import Celery
from celery.contrib.django.task import DjangoTask
from celery.schedules import crontab
from django.db import transaction
from kombu import Queue

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "mkq.settings")

SOON = timedelta(seconds=15)

# Beat counts intervals from its own start, so anything rarer than a minute goes by the clock.
PERIODIC: dict[str, timedelta | crontab] = {
    "members.tasks.clear_stale_accounts": crontab(minute="5"),
    "notifications.tasks.deliver_notices": SOON,
    "notifications.tasks.clear_old_notices": crontab(minute="10"),
    "contours.tasks.sweep_photo_jobs": SOON,
    "contours.tasks.refit_decks": crontab(minute="15"),
    "matching.tasks.tastes.refit_tastes": crontab(minute="20"),
    "matching.tasks.rounds.sweep_rounds": SOON,
    "matching.tasks.rounds.tend_matches": timedelta(minutes=1),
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
    task_routes={"contours.tasks.trace_photo": {"queue": "photos"}},
    worker_prefetch_multiplier=1,
    worker_hijack_root_logger=False,
    broker_connection_max_retries=None,
    beat_scheduler="celery.beat.Scheduler",
    beat_schedule={name: {"task": name, "schedule": when} for name, when in PERIODIC.items()},
)
app.set_default()
app.autodiscover_tasks()
