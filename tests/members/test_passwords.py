from concurrent.futures import ThreadPoolExecutor

import argon2
import pytest
from django.contrib.auth import hashers
from django.core.cache import cache
from django.db import connection
from django.test import Client
from django.urls import reverse

from members import passwords
from members.models import Member
from tests.factories import PASSWORD


@pytest.fixture
def hashes(monkeypatch):
    """Notes each hash that the two libraries are asked for, and whether a connection is open meanwhile."""
    noted = []

    def note(library, name, kind):
        real = getattr(library, name)

        def noting(*args, **kwargs):
            noted.append(kind)
            open_meanwhile.append(connection.connection is not None)
            return real(*args, **kwargs)

        monkeypatch.setattr(library, name, noting)

    open_meanwhile = []
    monkeypatch.setattr(hashers.PBKDF2PasswordHasher, "iterations", 1_000)
    note(argon2.low_level, "hash_secret", "argon2")
    note(argon2.PasswordHasher, "verify", "argon2")
    note(hashers, "pbkdf2", "pbkdf2")
    return noted, open_meanwhile


@pytest.fixture
def veteran(member, hashes):
    """A member whose hash is as 1.0.0 stored it."""
    member.password = hashers.PBKDF2PasswordHasher().encode(PASSWORD, "a-salt-that-is-long-enough")
    member.save()
    return member


def log_in(email, password, client=None):
    return (client or Client()).post(reverse("account_login"), {"login": email, "password": password})


def test_a_password_is_hashed_at_owasps_settings():
    assert hashers.make_password(PASSWORD).startswith("argon2$argon2id$v=19$m=19456,t=2,p=1$")


def test_an_old_hash_is_replaced_at_login_and_the_members_other_logins_last(veteran, pages):
    phone, laptop = pages(veteran), Client()
    log_in(veteran.email, PASSWORD, laptop)
    assert Member.objects.get().password.startswith("argon2$")
    assert [client.get(reverse("you")).status_code for client in (phone, laptop)] == [200, 200]
    assert log_in(veteran.email, PASSWORD).status_code == 302


def test_being_asked_for_an_old_password_again_ends_no_login(veteran, pages):
    client = pages(veteran)
    assert client.post(reverse("account_reauthenticate"), {"password": PASSWORD}).status_code == 302
    client.post(reverse("account_change_password"), {"oldpassword": PASSWORD, "password1": "short"})
    assert client.get(reverse("you")).status_code == 200


def test_renewing_a_hash_never_undoes_a_new_password(veteran):
    Member.objects.update(password=hashers.make_password("a quite different one"))
    passwords.renew_hash(member=veteran, password=PASSWORD)
    stored = Member.objects.get()
    assert stored.check_password("a quite different one")
    assert stored.get_session_auth_hash() != veteran.get_session_auth_hash()


def test_a_failed_login_costs_the_same_hashes_whoever_is_named(veteran, partner, outsider, hashes):
    def cost(email, password="a wrong guess"):
        hashes[0].clear()
        assert log_in(email, password).status_code == 200
        return sorted(hashes[0])

    Member.objects.filter(pk=outsider.pk).update(confirmed_at=None)
    tries = [[veteran.email], [partner.email], ["nobody@example.edu"], [outsider.email, PASSWORD]]
    assert [cost(*each) for each in tries] == [["argon2", "pbkdf2"]] * 4

    log_in(veteran.email, PASSWORD)
    cache.clear()
    assert [cost(*each) for each in tries] == [["argon2"]] * 4


def test_no_connection_is_held_while_a_password_is_hashed(transactional_db, member, hashes):
    for email in ["new@example.edu", "new@example.edu", member.email]:
        Client().post(reverse("account_signup"), {"email": email, "password1": PASSWORD})
    log_in(member.email, PASSWORD)
    assert hashes[1] == [False] * 4


def test_only_a_few_passwords_are_hashed_at_once(monkeypatch):
    inside, crowds, real = [], [], argon2.low_level.hash_secret

    def counting(*args, **kwargs):
        inside.append(1)
        crowds.append(len(inside))
        try:
            return real(*args, **kwargs)
        finally:
            inside.pop()

    monkeypatch.setattr(argon2.low_level, "hash_secret", counting)
    with ThreadPoolExecutor(8) as threads:
        list(threads.map(hashers.make_password, "abcdefgh"))
    assert max(crowds) <= passwords.AT_ONCE


@pytest.mark.slow
def test_others_behind_the_same_address_lock_nobody_out(member):
    for number in range(110):
        log_in(f"other{number}@example.edu", "a wrong guess")
    assert log_in(member.email, PASSWORD).status_code == 302


@pytest.mark.parametrize("route", ["api:auth-password-request", "api:auth-password-reset"])
def test_many_behind_one_address_can_reset_their_passwords(db, route):
    for number in range(25):
        fields = {"email": f"other{number}@example.edu", "key": "ABCDEF", "password": PASSWORD}
        assert Client().post(reverse(route), fields, content_type="application/json").status_code != 429
