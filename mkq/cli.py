"""The `mkq` command, which is also `manage.py`."""

import os
import sys

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line


def main() -> None:
    # `--demo` points any command at the demo site, so it has to act before the settings load.
    if "--demo" in sys.argv:
        os.environ["MKQ_DEMO"] = "1"
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "mkq.settings")
    try:
        settings.INSTALLED_APPS  # noqa: B018  loads them
    except ImproperlyConfigured as error:
        sys.exit(str(error))
    execute_from_command_line([argument for argument in sys.argv if argument != "--demo"])
