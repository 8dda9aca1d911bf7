"""A real site on loopback, in either mode, started with the commands that an operator would use."""

import os
import secrets
import subprocess
import sys
from collections.abc import Sequence
from email import message_from_bytes, policy
from email.message import EmailMessage
from pathlib import Path
from typing import Any, Self

import django
from aiosmtpd.controller import Controller

from harness.servers import LOOPBACK, Process, free_port, is_listening, wait_until

MKQ = [sys.executable, "-m", "mkq"]
CELERY = [sys.executable, "-m", "celery", "--app", "mkq"]
SITE_VARIABLES = ("MKQ_", "DJANGO_", "DATABASE_URL", "REDIS_URL", "EMAIL_URL", "SECRET_KEY")


def clean_environment() -> dict[str, str]:
    """This process's environment, less whatever points at a site."""
    return {name: value for name, value in os.environ.items() if not name.startswith(SITE_VARIABLES)}


def with_open_files(command: Sequence[str], *, soft: int, hard: int | None = None) -> list[str]:
    """The command, started under these limits on open files."""
    limits = f"ulimit -Sn {soft}" + (f" && ulimit -Hn {hard}" if hard else "")
    return ["sh", "-c", f'{limits} && exec "$@"', "sh", *command]


def attach(environment: dict[str, str]) -> None:
    """Point this process's own Django at the site that has this environment."""
    os.environ.clear()
    os.environ.update(environment, DJANGO_SETTINGS_MODULE="mkq.settings")
    django.setup()


class Mailbox:
    """An SMTP server that keeps what it is sent."""

    def __init__(self) -> None:
        self.port = free_port()
        self.mails: list[EmailMessage] = []

    def start(self) -> None:
        self.server = Controller(self, hostname=LOOPBACK, port=self.port, server_hostname="localhost")
        self.server.start()

    def stop(self) -> None:
        self.server.stop()

    async def handle_DATA(self, server: Any, session: Any, envelope: Any) -> str:  # noqa: N802
        self.mails.append(message_from_bytes(envelope.content, policy=policy.default))
        return "250 OK"

    def wait_for(self, address: str, *, subject: str = "") -> EmailMessage:
        def newest() -> EmailMessage | None:
            sent = (mail for mail in reversed(self.mails) if mail["To"] == address)
            return next((mail for mail in sent if subject.lower() in mail["Subject"].lower()), None)

        return wait_until(newest, what=f"a mail to {address}")


class Site:
    """Embedded by default. With both URLs: web, both workers and beat as separate processes."""

    def __init__(
        self, folder: Path, *, database_url: str = "", redis_url: str = "", workers: int = 1, **variables: str
    ) -> None:
        self.folder, self.data_dir, self.port = folder, folder / "data", free_port()
        self.url = f"http://{LOOPBACK}:{self.port}"
        self.mailbox = Mailbox()
        self.environment = clean_environment() | {
            "MKQ_DATA_DIR": str(self.data_dir),
            "MKQ_URL": self.url,
            "SECRET_KEY": secrets.token_hex(32),
            "DATABASE_URL": database_url,
            "REDIS_URL": redis_url,
            "EMAIL_URL": f"smtp://{LOOPBACK}:{self.mailbox.port}",
            **variables,
        }
        commands = {"web": [*MKQ, "serve", "--port", str(self.port), "--workers", str(workers)]}
        if redis_url:
            worker = [*CELERY, "worker", "--without-mingle", "--without-gossip"]
            commands |= {
                "worker": [*worker, "--queues", "general", "--concurrency", "2"],
                "photo-worker": [*worker, "--queues", "photos", "--concurrency", "1", "--hostname", "photos"],
                "beat": [*CELERY, "beat"],
            }
        self.processes = {
            name: Process(command, log=folder / f"{name}.log", environment=self.environment)
            for name, command in commands.items()
        }
        self.processes["web"].ready = lambda: is_listening(self.port)

    def run(self, *arguments: str) -> str:
        """Run an `mkq` command on this site, and return what it printed."""
        command = [*MKQ, *arguments]
        return subprocess.run(
            command, env=self.environment, check=True, stdout=subprocess.PIPE, text=True
        ).stdout

    def logs(self) -> str:
        return "".join(path.read_text(errors="replace") for path in self.folder.glob("*.log"))

    def __enter__(self) -> Self:
        self.mailbox.start()
        try:
            if self.environment["REDIS_URL"]:
                self.run("migrate")
            for process in reversed(self.processes.values()):
                process.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *error: object) -> None:
        for process in self.processes.values():
            process.kill()
        self.mailbox.stop()
        if any(error):
            print(self.logs()[-5_000:], file=sys.stderr)
