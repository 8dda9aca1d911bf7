"""The `mkq` command, which is also `manage.py`."""

import os
import sys

from django.core.management import execute_from_command_line


def main() -> None:
    # `--demo` points any command at the demo site, so it has to act before the settings load.
    if "--demo" in sys.argv:
        os.environ["MKQ_DEMO"] = "1"
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "mkq.settings")
    execute_from_command_line([argument for argument in sys.argv if argument != "--demo"])
