"""The staff's roles, as groups that every `migrate` brings up to date."""

from typing import Any

from django.apps import AppConfig
from django.contrib.auth.management import create_permissions
from django.contrib.auth.models import Group, Permission

ROLES = {
    "Operator": [
        "view_pool",
        "view_round",
        "run_round",
        "view_schedule",
        "add_schedule",
        "change_schedule",
        "view_prior",
        "view_notice",
        "view_topic",
        "add_topic",
        "change_topic",
        "view_announcement",
        "add_announcement",
        "change_announcement",
        "delete_announcement",
    ],
    "Moderator": ["view_report", "decide_report", "view_decision"],
}


def create_roles(app_config: AppConfig, **kwargs: Any) -> None:
    create_permissions(app_config, verbosity=0)  # Django's own receiver comes after this one
    for name, codenames in ROLES.items():
        group, _ = Group.objects.get_or_create(name=name)
        group.permissions.add(*Permission.objects.filter(codename__in=codenames))
