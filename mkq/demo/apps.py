from django.apps import AppConfig

from mkq.celery import app


class DemoConfig(AppConfig):
    name = "mkq.demo"

    def ready(self) -> None:
        app.conf.beat_schedule["demo"] = {"task": "mkq.demo.tasks.play_demo_members", "schedule": 2}
