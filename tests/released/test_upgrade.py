"""What 1.0.0 stored opens whole under this release, on whichever database the tests run."""

import hashlib
import subprocess
import tarfile
from datetime import timedelta
from pathlib import Path
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import DEFAULT_DB_ALIAS, connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from chat.messages import send_message
from harness.site import MKQ, clean_environment
from matching.matches.fetching import matches_for
from matching.models.matches import Side
from matching.models.rounds import Round, Schedule, Step
from matching.rounds.running import work_on_round
from members.addresses import hash_address
from members.models import Ban, Consent, Member, Session
from mkq.hosting.backups import BACKUP, DATABASE, copy_rows, opened
from notifications.models import Mute
from tests.factories import PASSWORD, app_code
from tests.live import database_at, fresh_database
from tests.promises.routes import undone

HERE = Path(__file__).parent
CHECKSUMS = {
    Path(path): checksum
    for checksum, path in map(str.split, (HERE / "1.0.0.sha256").read_text().splitlines())
}
LAST_RELEASED = {path.parts[0]: path.stem for path in sorted(CHECKSUMS)}

# What differs on purpose, a line each. For "table.column", give a function from the old row to the
# new value, or ANY. For "table", give MORE_ROWS or FEWER_ROWS.
ANY, MORE_ROWS, FEWER_ROWS = "any value", "added", "lost"
BY_MIGRATIONS = {
    "django_content_type": MORE_ROWS,
    "contours_consent": FEWER_ROWS,  # they move to members_consent, which has a test below
    "auth_permission": MORE_ROWS,
    "auth_group_permissions": MORE_ROWS,
    "notifications_mute": MORE_ROWS,  # a new kind of notice is off where its relative was
    "matching_step.block": ANY,  # now its shard
}
# It holds the schedules that are due, and stops the round that was under way.
BY_A_RESTORE = {
    "matching_schedule.next_at": ANY,
    "matching_round.state": lambda old: old["state"] if old["finished_at"] else "failed",
    "matching_round.finished_at": ANY,
    "matching_step": FEWER_ROWS,
}


def released_models():
    """The project's models as they were. Django's and allauth's are those that are installed."""
    loader = MigrationLoader(None)
    theirs = {app: name for app, name in loader.graph.leaf_nodes() if not (HERE.parents[1] / app).is_dir()}
    del theirs["socialaccount"], theirs["launch"]  # 1.0.0 had neither
    nodes = list((theirs | LAST_RELEASED).items())
    return nodes, loader.project_state(nodes).apps


def stored(registry, alias=DEFAULT_DB_ALIAS):
    """{table: {primary key: {column: value}}}"""
    tables = {}
    for model in registry.get_models(include_auto_created=True):
        columns = {field.column: field.attname for field in model._meta.local_concrete_fields}
        rows = model._base_manager.using(alias).values_list("pk", *columns.values())
        tables[model._meta.db_table] = {pk: dict(zip(columns, values, strict=True)) for pk, *values in rows}
    return tables


def differences(before, after, on_purpose):
    """New tables and new columns are none."""
    for table, old_rows in before.items():
        new_rows = after.get(table, {})
        for way, keys in [(MORE_ROWS, new_rows.keys() - old_rows), (FEWER_ROWS, old_rows.keys() - new_rows)]:
            if keys and on_purpose.get(table) != way:
                yield f"{table}: {len(keys)} {way}"
        for pk in old_rows.keys() & new_rows:
            for column, old in old_rows[pk].items():
                rule, new = on_purpose.get(f"{table}.{column}"), new_rows[pk].get(column, "no such column")
                if rule != ANY and new != (expected := rule(old_rows[pk]) if rule else old):
                    yield f"{table}.{column} of {pk}: {new!r:.80}, not {expected!r:.80}"


@pytest.fixture(scope="module", params=["database", "backup"])
def upgrade(request, tmp_path_factory, django_db_blocker):
    """The site after `mkq migrate` on its database, or after `mkq restore` into a new one."""
    old, new = tmp_path_factory.mktemp("old"), tmp_path_factory.mktemp("new")
    with tarfile.open(HERE / "1.0.0.tar.xz") as archive:
        for name in archive.getnames():
            (old / name).write_bytes(archive.extractfile(name).read())
    restoring = request.param == "backup"
    folder = new if restoring else old
    nodes, registry = released_models()

    with fresh_database() as url:
        with django_db_blocker.unblock(), opened(old / DATABASE), database_at(url, folder):
            before = stored(registry, BACKUP)
            if url and not restoring:
                MigrationExecutor(connection).migrate(nodes)
                with transaction.atomic():
                    copy_rows(source=BACKUP, target=DEFAULT_DB_ALIAS, registry=registry)
        variables = {"DATABASE_URL": url, "SECRET_KEY": (old / "secret-key").read_text()} if url else {}
        command = ["restore", old / "mkq.backup"] if restoring else ["migrate"]
        environment = clean_environment() | {"MKQ_DATA_DIR": str(folder)} | variables
        subprocess.run([*MKQ, *command], env=environment, check=True)
        on_purpose = BY_MIGRATIONS | (BY_A_RESTORE if restoring else {})
        yield SimpleNamespace(url=url, folder=folder, before=before, on_purpose=on_purpose)


@pytest.fixture
def upgraded(upgrade, django_db_blocker):
    with django_db_blocker.unblock(), database_at(upgrade.url, upgrade.folder), undone():
        yield upgrade


def test_the_released_migrations_are_unchanged():
    found = {path: hashlib.sha256((HERE.parents[1] / path).read_bytes()).hexdigest() for path in CHECKSUMS}
    assert found == CHECKSUMS


def test_every_stored_value_is_kept(upgraded):
    assert all(upgraded.before.values())
    assert list(differences(upgraded.before, stored(apps), upgraded.on_purpose)) == []
    assert upgraded.url or (upgraded.folder / "secret-key").read_text() == settings.SECRET_KEY


def test_the_comparison_notices_whatever_is_not_stated():
    before = {"t": {1: {"a": 1, "b": 2}, 2: {"a": 1, "b": 2}}}
    after = {"t": {1: {"a": 3, "new": 0}, 3: {}}, "new": {1: {}}}
    assert list(differences(before, after, {})) == [
        "t: 1 added",
        "t: 1 lost",
        "t.a of 1: 3, not 1",
        "t.b of 1: 'no such column', not 2",
    ]
    stated = {"t": MORE_ROWS, "t.a": lambda old: old["a"] + old["b"], "t.b": ANY}
    assert list(differences(before, after, stated)) == ["t: 1 lost"]


def log_in(email):
    client = Client()
    return client, client.post(reverse("account_login"), {"login": email, "password": PASSWORD}, follow=True)


def test_old_sessions_passwords_and_authenticator_apps_still_let_people_in(upgraded, client):
    Session.objects.update(expire_date=timezone.now() + timedelta(days=1))
    client.cookies[settings.SESSION_COOKIE_NAME] = Session.objects.exclude(member=None).get().pk
    assert "wren@example.edu" in client.get(reverse("you")).text

    for email in ["wren@example.edu", "wren+tag@example.edu"]:
        assert email in log_in(email)[0].get(reverse("you")).text

    moderator, asked = log_in("moderator@example.org")
    moderator.post(asked.redirect_chain[-1][0], {"code": app_code()})
    report = Member.objects.get(email="fern@example.edu").reports.get()
    assert "Tea, Birch?" in moderator.get(reverse("admin:safety_report_change", args=[report.pk])).text


def test_every_member_sees_their_home_and_matches(upgraded, pages):
    for member in Member.objects.exclude(confirmed_at=None):
        client = pages(member)
        client.post(reverse("consent"), {"agreed": "on"})
        matches = [reverse("match", args=[side.match.public_id]) for side in matches_for(member)]
        for url in ["/", *matches]:
            assert client.get(url, follow=True).status_code == 200, (member.email, url)


def test_consents_are_kept_and_asked_again_and_dormancy_counts_from_the_upgrade(upgraded, pages):
    old = [
        (row["member_id"], row["version"], row["given_at"])
        for row in upgraded.before["contours_consent"].values()
    ]
    assert sorted(Consent.objects.values_list("member", "version", "given_at")) == sorted(old)
    assert not Member.objects.filter(last_seen_on__lt=timezone.now().date() - timedelta(days=1)).exists()
    assert pages(Member.objects.get(email="rowan@example.edu")).get("/").url == reverse("consent")


def test_a_chat_carries_on_and_a_ban_holds(upgraded, pages):
    rowan = Member.objects.get(email="rowan@example.edu")
    side, client = matches_for(rowan).get(partner__email="wren@example.edu"), pages(rowan)
    for name in ["inbox", "rate", "your-type", "contour", "profile", "past-matches", "notification-settings"]:
        assert client.get(reverse(name)).status_code == 200, name
    assert client.post(reverse("export")).has_header("Content-Disposition")
    chat = client.get(reverse("chat", args=[side.match.public_id])).text
    assert "Tea, Rowan?" in chat
    assert "@wren_example" in chat
    assert send_message(side=side, text="Still here").number == 4

    assert Ban.objects.filter(address_hash=hash_address("birch@example.edu"), until=None).exists()
    with pytest.raises(ValidationError):
        send_message(side=Side.objects.get(partner__email="birch@example.edu"), text="Blocked")


def test_new_kinds_of_notice_are_off_for_whoever_had_turned_off_their_relatives(upgraded):
    def muted(*kinds):
        return [set(Mute.objects.filter(kind=kind).values_list("member", "channel")) for kind in kinds]

    assert any(muted("match", "messages"))
    assert muted("ended", "swap") == muted("match", "messages")
    assert muted("announce", "nudge") == muted("match", "match")


def test_the_round_that_was_under_way_ends_and_pools_get_three_matches_each(upgraded):
    caught = [row for row in upgraded.before["matching_round"].values() if not row["finished_at"]]
    assert caught
    Step.objects.update(claimed_until=timezone.now())
    for row in caught:
        work_on_round(row["id"])
    assert not Round.objects.filter(state__in=Round.UNDER_WAY).exists()
    assert set(Schedule.objects.values_list("matches_each", flat=True)) == {3}
