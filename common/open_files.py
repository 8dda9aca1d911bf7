"""The limit on open files. Each socket is one, and systemd and Docker start a process with 1,024."""

import resource

ENOUGH = 2**20
KEPT_FOR_PAGES = 0.25


def raise_limit() -> None:
    """As far as a process may by itself. Its children inherit that."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, min(hard, ENOUGH)), hard))


def most_sockets() -> int:
    """At the limit itself, every new connection would be reset, and without a word."""
    soft, _hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    return int(soft * (1 - KEPT_FOR_PAGES))
