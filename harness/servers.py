"""Throwaway servers on loopback.

`python -m harness.servers COMMAND...` runs a command against a fresh PostgreSQL and Redis.
"""

import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")

LOOPBACK = "127.0.0.1"


def free_port() -> int:
    with socket.create_server((LOOPBACK, 0)) as probe:
        return probe.getsockname()[1]


def wait_until(condition: Callable[[], T | None], *, what: str, seconds: float = 90) -> T:
    """Poll until `condition` returns something true, and return that."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited {seconds} s for {what}")
        time.sleep(0.05)
    return result


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((LOOPBACK, port)) == 0


class Process:
    """A program that logs to a file, and can be stopped or killed with its children and started again."""

    def __init__(
        self,
        command: Sequence[str],
        *,
        log: Path,
        environment: Mapping[str, str] | None = None,
        ready: Callable[[], bool] = lambda: True,
        user: str | None = None,
        stop_signal: signal.Signals = signal.SIGTERM,
    ) -> None:
        self.command, self.log, self.environment = command, log, environment
        self.ready, self.user, self.stop_signal = ready, user, stop_signal
        self.running: subprocess.Popen[bytes] | None = None

    def start(self) -> None:
        with self.log.open("ab") as output:
            running = self.running = subprocess.Popen(
                self.command,
                cwd=self.log.parent,
                env=self.environment,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                user=self.user,
                process_group=0,
            )
        wait_until(lambda: running.poll() is not None or self.ready(), what=self.log.stem)
        if running.poll() is not None:
            raise RuntimeError(f"{self.log.stem} did not start:\n{self.log.read_text()}")

    def stop(self) -> None:
        if self.running:
            self.running.send_signal(self.stop_signal)
            with suppress(subprocess.TimeoutExpired):
                self.running.wait(timeout=15)
        self.kill()

    def kill(self) -> None:
        if self.running:
            with suppress(ProcessLookupError):
                os.killpg(self.running.pid, signal.SIGKILL)
            self.running.wait()
            self.running = None


class Redis(Process):
    def __init__(self, folder: Path) -> None:
        port = free_port()
        self.url = f"redis://{LOOPBACK}:{port}/0"
        command = ["redis-server", "--bind", LOOPBACK, "--port", str(port), "--save", ""]
        super().__init__(command, log=folder / "redis.log", ready=lambda: is_listening(port))


def postgres_program(name: str) -> str:
    """Debian keeps the server's programs off the PATH."""
    folders = [*map(str, sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)), os.environ["PATH"]]
    return shutil.which(name, path=os.pathsep.join(folders)) or name


class Postgres(Process):
    def __init__(self, folder: Path) -> None:
        port, data = free_port(), folder / "postgres"
        self.url = f"postgres://mkq@{LOOPBACK}:{port}/postgres"
        user = "postgres" if os.geteuid() == 0 else None  # it refuses to run as root
        data.mkdir()
        if user:
            folder.chmod(0o755)
            shutil.chown(data, user)
        initdb = [postgres_program("initdb"), "-D", str(data), "-U", "mkq", "-A", "trust", "-E", "UTF8", "-N"]
        subprocess.run(initdb, cwd=folder, user=user, check=True, stdout=subprocess.DEVNULL)
        is_ready = [postgres_program("pg_isready"), "-q", "-h", LOOPBACK, "-p", str(port), "-U", "mkq"]
        super().__init__(
            [postgres_program("postgres"), "-D", str(data), "-h", LOOPBACK, "-p", str(port), "-k", ""],
            log=folder / "postgres.log",
            ready=lambda: subprocess.run([*is_ready, "-d", "postgres"]).returncode == 0,
            user=user,
            stop_signal=signal.SIGINT,
        )


@contextmanager
def services() -> Iterator[tuple[Postgres, Redis]]:
    with tempfile.TemporaryDirectory(prefix="mkq-services-") as folder:
        postgres, redis = Postgres(Path(folder)), Redis(Path(folder))
        try:
            postgres.start()
            redis.start()
            yield postgres, redis
        finally:
            redis.stop()
            postgres.stop()


def main() -> None:
    with services() as (postgres, redis):
        environment = os.environ | {"DATABASE_URL": postgres.url, "REDIS_URL": redis.url}
        sys.exit(subprocess.run(sys.argv[1:], env=environment).returncode)


if __name__ == "__main__":
    main()
