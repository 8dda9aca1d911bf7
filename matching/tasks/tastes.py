from celery import shared_task

from matching import tastes


@shared_task
def refit_tastes() -> None:
    tastes.refit_tastes()
