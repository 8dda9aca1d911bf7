"""The translation catalogues, and the text that the source marks for them. Needs GNU gettext."""

import os
import shutil
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

import polib

CHECKOUT = Path(__file__).parents[1]


def catalogue_of(language: str) -> Path:
    return CHECKOUT / "locale" / language / "LC_MESSAGES" / "django.po"


def marked_text() -> polib.POFile:
    """What Django's `makemessages` finds in the packages that ship, and in the templates."""
    build = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["tool"]["hatch"]["build"]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for source in [*build["targets"]["wheel"]["packages"], "templates"]:
            shutil.copytree(
                CHECKOUT / source, folder / source, ignore=shutil.ignore_patterns("*.pyc", "*.npz")
            )
        (folder / "locale").mkdir()
        command = [sys.executable, "-m", "django", "makemessages", "--locale=de", "--keep-pot"]
        options = ["--extension=py,html,txt,js,svg", "--add-location=file", "--verbosity=0"]
        without_settings = {
            key: value for key, value in os.environ.items() if key != "DJANGO_SETTINGS_MODULE"
        }
        subprocess.run([*command, *options], cwd=folder, env=without_settings, check=True)
        return polib.pofile(str(folder / "locale" / "django.pot"))
