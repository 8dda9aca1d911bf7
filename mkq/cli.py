"""The `mkq` command, which is also `manage.py`."""

import os
import sys
from importlib.metadata import version

from django.conf import settings
from django.core.management import execute_from_command_line

from mkq.hosting.troubles import advice_for


def main() -> None:
    if "--version" in sys.argv or sys.argv[1:] == ["version"]:
        print(f"MKQ {version('mkq')}")
        return
    # `--demo` points any command at the demo site, so it has to act before the settings load.
    if "--demo" in sys.argv:
        os.environ["MKQ_DEMO"] = "1"
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "mkq.settings")
    try:
        settings.INSTALLED_APPS  # noqa: B018  loads them, as Django would hide why they fail
        execute_from_command_line([argument for argument in sys.argv if argument != "--demo"])
    except Exception as error:
        if "--traceback" in sys.argv or not (advice := advice_for(error)):
            raise
        sys.exit(advice)
