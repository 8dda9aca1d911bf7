import socket
from argparse import ArgumentParser
from contextlib import nullcontext
from typing import Any

import uvicorn
from django.conf import settings
from django.core.management import BaseCommand, CommandError, call_command
from django.db import connection

from common import open_files
from members.models import Member
from mkq.demo import seeding
from mkq.hosting.doctor import Verdict, examine_keys
from mkq.hosting.embedded import start_celery
from mkq.hosting.lock import sole_server
from mkq.hosting.upgrades import is_behind
from notifications.printed import prints_mail

LOOPBACK = "127.0.0.1"


class Command(BaseCommand):
    help = (
        "Serve the site. Without REDIS_URL, this one process also migrates the database and runs "
        "the worker and beat. With --demo, serve the demo site from its own data folder."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--host", default=LOOPBACK, help="the address to listen on (default: %(default)s)"
        )
        parser.add_argument("--port", type=int, default=8000, help="default: %(default)s")
        parser.add_argument("--workers", type=int, default=1, help="web processes; needs REDIS_URL")
        parser.add_argument("--collected", action="store_true", help="`collectstatic` has been run already")

    def handle(self, *, host: str, port: int, workers: int, collected: bool, **options: Any) -> None:
        if settings.DEMO and host not in {LOOPBACK, "localhost"}:
            raise CommandError(
                "The demo shows its mail and logins to anyone, so it listens on loopback only."
            )
        if settings.EMBEDDED and workers > 1:
            raise CommandError("Several web processes need Redis between them. Set REDIS_URL.")
        with sole_server(settings.DATA_DIR) if settings.EMBEDDED else nullcontext():
            self.serve(host, port, workers=workers, collected=collected)

    def serve(self, host: str, port: int, *, workers: int, collected: bool) -> None:
        self.require_free_port(host, port)
        settings.SITE_URL = settings.PUBLIC_URL or f"http://localhost:{port}"

        open_files.raise_limit()
        self.prepare()
        if not collected:
            call_command("collectstatic", interactive=False, verbosity=0)
        self.stdout.write(self.greeting())
        self.stdout.flush()
        connection.close()
        if settings.EMBEDDED:
            start_celery()
        uvicorn.run(
            "mkq.asgi:application",
            host=host,
            port=port,
            workers=workers,
            lifespan="off",
            log_config=None,
            access_log=False,  # it would tie IP addresses to matches
            server_header=False,
            ws_max_size=2**16,
            ws_per_message_deflate=False,
            timeout_graceful_shutdown=5,
            timeout_worker_healthcheck=60,  # on a busy machine, a process is slow to start
        )

    def require_free_port(self, host: str, port: int) -> None:
        try:
            socket.create_server((host, port), family=socket.getaddrinfo(host, None)[0][0]).close()
        except (OSError, OverflowError) as error:
            raise CommandError(f"Cannot listen on {host}:{port}: {error}. Try another --port.") from error

    def prepare(self) -> None:
        if settings.EMBEDDED:
            call_command("migrate", verbosity=0)  # even with no migration due, it makes the roles whole
        elif is_behind():
            raise CommandError("The database is not up to date. Run `mkq migrate` first.")
        if (keys := examine_keys()).verdict != Verdict.OK:
            self.stderr.write(f"{keys.found} {keys.remedy}")
        if settings.DEMO:
            seeding.seed_demo()

    def greeting(self) -> str:
        lines = [f"{settings.SITE_NAME} is at {settings.SITE_URL}"]
        if not settings.DATABASE_URL:
            lines.append(f"Its data is in {settings.DATA_DIR}")
        if settings.DEMO:
            lines.append(f"Join with any address, or log in with the password {seeding.PASSWORD} as:")
            lines.extend(f"  {login.email}" for login in seeding.LOGINS)
        elif prints_mail():
            lines.append("No mail leaves: codes are printed here. `mkq setup` asks for a mail server.")
        if not Member.objects.admins().exists():
            lines.append("The site has no admin. Run `mkq setup` in another terminal.")
        return "\n".join(lines)
