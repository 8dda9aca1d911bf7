"""The secret key of a site that keeps everything in its data folder."""

import secrets
import tempfile
from contextlib import suppress
from pathlib import Path


def stored_key(folder: Path) -> str:
    path = folder / "secret-key"
    if not path.exists():
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        # Linking a finished file means that processes which start together agree on one key.
        with tempfile.NamedTemporaryFile("w", dir=folder) as draft, suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(48))
            draft.flush()
            path.hardlink_to(draft.name)
    return path.read_text().strip()


def replace_stored_key(folder: Path, key: str) -> None:
    (folder / "secret-key").write_text(key)
