from django.apps import AppConfig
from django.db.models.signals import post_migrate
from django.utils.translation import gettext_lazy as _

from about.defaults import create_default_topics


class AboutConfig(AppConfig):
    name = "about"
    verbose_name = _("What members are asked")

    def ready(self) -> None:
        post_migrate.connect(create_default_topics, sender=self)
