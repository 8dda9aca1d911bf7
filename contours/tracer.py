"""Tracing in a process of its own, in both modes. A thread cannot be ended, and a process can.

So a photo that overruns, or crashes a decoder, takes nothing else with it. The photo goes through a
socket pair, never a file. This module is also that process's program, and imports no Django.
"""

import os
import resource
import signal
import subprocess
import sys
import threading
import traceback
from contextlib import suppress
from multiprocessing.connection import Connection, Pipe

from contours.maths.vision import Tracing, trace
from contours.maths.vision.refusals import PhotoRefused

MOST_MEMORY = 3 * 2**30  # the largest photos take under half of it


class TraceFailed(Exception):
    """Says why, and nothing of the photo."""


class Tracer:
    """Starts its process at the first photo, and keeps it, as loading the models takes seconds."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._process: subprocess.Popen[bytes] | None = None

    def trace(self, photo: bytes, *, seconds: float) -> Tracing:
        """Or raise `PhotoRefused` or `TraceFailed`."""
        with self._lock:
            if self._process is None or self._process.poll() is not None:
                self._process = self._start()
            try:
                self._link.send((photo, seconds))
                answer = self._link.recv()
            except (EOFError, OSError):
                status = self._process.wait()
                overran = status == -signal.SIGALRM
                raise TraceFailed(
                    "it took too long" if overran else f"its process ended with {status}"
                ) from None
            if isinstance(answer, str):
                self._process.wait()
                raise TraceFailed(answer)
        if isinstance(answer, PhotoRefused):
            raise answer
        return answer

    def _start(self) -> subprocess.Popen[bytes]:
        # Not `multiprocessing.Process`: Celery's own processes may not start one.
        self._link, theirs = Pipe()
        with theirs:
            return subprocess.Popen(
                [sys.executable, "-P", "-m", __name__, str(theirs.fileno())],
                # Numerical libraries would reserve memory for a thread on every core.
                env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "OPENBLAS_NUM_THREADS": "1"},
                stdin=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
            )


def _answer(photo: bytes, seconds: float) -> Tracing | PhotoRefused | str:
    # The kernel ends the process at this signal, even inside a decoder, and even if its parent is gone.
    signal.setitimer(signal.ITIMER_REAL, seconds)
    try:
        return trace(photo)
    except PhotoRefused as refusal:
        return PhotoRefused(refusal.cause)  # without the traceback, whose frames hold the photo
    except Exception as error:
        # A decoder's message may quote the photo, so only an import's is told.
        told = isinstance(error, ImportError)
        what = "".join(traceback.format_exception_only(error)) if told else f"{type(error).__name__}\n"
        return what + "".join(traceback.format_tb(error.__traceback__))
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)


def _serve(link: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # it leaves when its parent does
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # a crash must not write the photo to disk
    if sys.platform == "linux":  # no other system counts all of a process's memory against this
        resource.setrlimit(resource.RLIMIT_DATA, (MOST_MEMORY, MOST_MEMORY))
    with suppress(EOFError, ConnectionError):
        while not isinstance(answer := _answer(*link.recv()), str):
            link.send(answer)
        link.send(answer)  # after a failure, the next photo gets a fresh process


if __name__ == "__main__":
    _serve(Connection(int(sys.argv[1])))
