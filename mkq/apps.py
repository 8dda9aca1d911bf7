from importlib import import_module

from django.apps import AppConfig, apps
from django.contrib.admin.apps import AdminConfig
from django.contrib.staticfiles.apps import StaticFilesConfig
from django.db.models.signals import post_migrate


class MkqConfig(AppConfig):
    name = "mkq"

    def ready(self) -> None:
        from mkq.staff.permissions import create_roles

        import_module("mkq.celery")
        import_module("mkq.hosting.checks")
        # Permissions are created app by app, so the roles wait for the last one.
        post_migrate.connect(create_roles, sender=apps.get_app_config("safety"))


class MkqStaticFilesConfig(StaticFilesConfig):
    # Megabytes that no page uses, and that `mkq serve` would compress at every start.
    ignore_patterns = [*StaticFilesConfig.ignore_patterns, "redoc", "rest_framework"]


class MkqAdminConfig(AdminConfig):
    default_site = "mkq.staff.site.AdminSite"
