from django.db import models


class Heartbeat(models.Model):
    """When a background process was last seen working. A row, so that any other process can read it."""

    class Part(models.TextChoices):
        BEAT = "beat"
        WORKER = "worker"
        PHOTO_WORKER = "photo-worker"

    part = models.CharField(max_length=12, choices=Part, primary_key=True)
    at = models.DateTimeField()

    class Meta:
        default_permissions = []

    def __str__(self) -> str:
        return self.part
