"""Celery's worker and beat as threads of the web process."""

import threading

from celery.beat import EmbeddedService

from mkq.celery import app


def start_celery() -> None:
    """The threads are daemons: a job cut short by a shutdown is still a row, and is taken up again."""
    # No prefetch limit, since on the memory broker a full worker would idle until its next poll.
    worker = app.WorkController(
        pool_cls="threads",
        concurrency=4,
        prefetch_multiplier=0,
        without_heartbeat=True,
        without_mingle=True,
        without_gossip=True,
    )
    threading.Thread(target=worker.start, name="Worker", daemon=True).start()
    EmbeddedService(app, thread=True, scheduler_cls=app.conf.beat_scheduler).start()
