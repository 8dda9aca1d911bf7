from celery import shared_task

from matching.tastes import refitting


@shared_task
def refit_tastes() -> None:
    refitting.refit_tastes()
