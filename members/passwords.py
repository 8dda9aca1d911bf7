"""Hashing passwords: Argon2id, a few at a time, and with no database connection held meanwhile.

Accounts from 1.0.0 have a PBKDF2 hash, which takes far longer to check, until their next login.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from django.contrib.auth import HASH_SESSION_KEY, hashers
from django.core.cache import cache
from django.db import connection, transaction

from members.models import Member, Session

AT_ONCE = 2  # in each process

_turns = threading.BoundedSemaphore(AT_ONCE)
_used: ContextVar[set[str | None]] = ContextVar("used")


@contextmanager
def _turn(algorithm: str | None) -> Iterator[None]:
    if not connection.in_atomic_block:
        connection.close()  # back to the pool, where the next query finds another
    _used.get(set()).add(algorithm)
    with _turns:
        yield


class Argon2id(hashers.Argon2PasswordHasher):
    """At the settings of OWASP's Password Storage Cheat Sheet: 19 MiB, two passes, one lane."""

    memory_cost, time_cost, parallelism = 19 * 1024, 2, 1

    def encode(self, password: str, salt: str) -> str:
        with _turn(self.algorithm):
            return super().encode(password, salt)

    def verify(self, password: str, encoded: str) -> bool:
        with _turn(self.algorithm):
            return super().verify(password, encoded)


class OldHasher(hashers.PBKDF2PasswordHasher):
    def encode(self, password: str, salt: str, iterations: int | None = None) -> str:
        with _turn(self.algorithm):  # `verify` comes here too
            return super().encode(password, salt, iterations)


@contextmanager
def noting_hashers() -> Iterator[set[str | None]]:
    """The algorithms that run within the block."""
    token = _used.set(set())
    try:
        yield _used.get()
    finally:
        _used.reset(token)


def even_out(used: set[str | None]) -> None:
    """Have a failed login cost one hash of each kind that is stored, so that its time names nobody."""
    old = Member.objects.filter(password__startswith=f"{OldHasher.algorithm}$")
    stored = [Argon2id, OldHasher] if cache.get_or_set("old-hashes", old.exists, 600) else [Argon2id]
    for hasher in stored:
        if hasher.algorithm not in used:
            hashers.make_password("nobody's password", hasher=hasher())


def renew_hash(*, member: Member, password: str) -> None:
    """Replace an old hash of the right password. Sessions are tied to the hash, so they move with it."""
    hasher = hashers.get_hasher()
    if member.password.startswith(f"{hasher.algorithm}$") and not hasher.must_update(member.password):
        return
    old_hash, old_tie = member.password, member.get_session_auth_hash()
    new_hash = hashers.make_password(password)
    with transaction.atomic():
        if not Member.objects.filter(pk=member.pk, password=old_hash).update(password=new_hash):
            member.refresh_from_db(fields=["password"])
            if not member.check_password(password):  # it was changed, and not renewed by another login
                member.password = old_hash
            return
        member.password = new_hash
        for session in Session.objects.filter(member=member):
            if (data := session.get_decoded()).get(HASH_SESSION_KEY) == old_tie:
                data[HASH_SESSION_KEY] = member.get_session_auth_hash()
                session.session_data = Session.get_session_store_class()().encode(data)
                session.save(update_fields=["session_data"])
