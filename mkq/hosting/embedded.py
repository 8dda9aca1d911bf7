"""Celery's workers and beat as threads of the web process."""

import threading

from celery import Celery
from celery.beat import EmbeddedService

from mkq.celery import Task, app


def start_celery() -> None:
    """The threads are daemons: a job cut short by a shutdown is still a row, and is taken up again."""
    # Photos have a worker of their own, so that none holds up mail or rounds. Celery keeps a worker's
    # choice of queues in its application, so that takes a second one.
    photo_app = Celery("mkq", task_cls=Task, set_as_current=False, config_source=dict(app.conf))
    _start_worker(photo_app, queue="photos", threads=1)
    _start_worker(app, queue="general", threads=4)
    EmbeddedService(app, thread=True, scheduler_cls=app.conf.beat_scheduler).start()


def _start_worker(celery: Celery, *, queue: str, threads: int) -> None:
    # No prefetch limit, since on the memory broker a full worker would idle until its next poll.
    worker = celery.WorkController(
        queues=[queue],
        pool_cls="threads",
        concurrency=threads,
        prefetch_multiplier=0,
        without_heartbeat=True,
        without_mingle=True,
        without_gossip=True,
    )
    threading.Thread(target=worker.start, name=f"Worker for {queue}", daemon=True).start()
