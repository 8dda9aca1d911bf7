"""The variables that `mkq setup` keeps in the data folder. The environment wins over them."""

import json
import tempfile
from collections.abc import Mapping
from pathlib import Path

from django.core.exceptions import ImproperlyConfigured

FILE = "settings.json"


def kept_in(folder: Path) -> dict[str, str]:
    try:
        return {name: str(value) for name, value in json.loads((folder / FILE).read_bytes()).items()}
    except FileNotFoundError:
        return {}
    except (ValueError, AttributeError):
        raise ImproperlyConfigured(f"{folder / FILE} is damaged. Delete it, and run `mkq setup`.") from None


def keep(folder: Path, variables: Mapping[str, str]) -> None:
    """The file holds a password, so only its owner can read it. It is replaced whole or not at all."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder) as drafts:
        draft = Path(drafts) / FILE
        draft.touch(mode=0o600)
        draft.write_text(json.dumps(kept_in(folder) | dict(variables), indent=2))
        draft.replace(folder / FILE)
