"""Heartbeats, which `mkq doctor` and the metrics read."""

import logging

from celery import beat, shared_task
from django.db import Error, connection
from django.utils import timezone

from mkq.models import Heartbeat

logger = logging.getLogger(__name__)


@shared_task(expires=60)
def pulse_worker() -> None:
    _record(Heartbeat.Part.WORKER)


@shared_task(expires=60)
def pulse_photo_worker() -> None:
    _record(Heartbeat.Part.PHOTO_WORKER)


class Scheduler(beat.Scheduler):
    """Records its own heartbeat, so that a dead worker is not taken for a dead beat."""

    def apply_entry(self, entry: beat.ScheduleEntry, producer: object = None) -> None:
        super().apply_entry(entry, producer)
        if entry.task == pulse_worker.name:
            try:
                _record(Heartbeat.Part.BEAT)
            except Error as error:
                logger.warning("Beat cannot record its heartbeat: %s", error)
            finally:
                connection.close()


def _record(part: Heartbeat.Part) -> None:
    beats = [Heartbeat(part=part, at=timezone.now())]
    Heartbeat.objects.bulk_create(beats, update_conflicts=True, update_fields=["at"], unique_fields=["part"])
