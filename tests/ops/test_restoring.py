"""What a restored site holds back, and backups that are not whole."""

import random
import sqlite3
import tarfile
from contextlib import closing
from datetime import timedelta
from pathlib import Path

import pytest
from django.core.management import CommandError, call_command
from django.urls import reverse
from django.utils import timezone

from matching.models.matches import Match
from matching.models.rounds import Round, Schedule
from matching.rounds.holding import held_schedules, hold_rounds
from matching.rounds.running import run_round, start_due_rounds, start_round, wake_stalled_rounds
from matching.rounds.schedule import schedule_of
from mkq.hosting.doctor import Verdict, examine_rounds
from tests.factories import make_community, make_staff
from tests.matching.pools import make_ready

RELEASED = Path(__file__).parents[1] / "released" / "1.0.0.tar.xz"


@pytest.fixture
def backup(tmp_path):
    with tarfile.open(RELEASED) as archive:
        (tmp_path / "backup").write_bytes(archive.extractfile("mkq.backup").read())
    return tmp_path / "backup"


def change(file, statement):
    with closing(sqlite3.connect(file)) as database, database:
        assert database.execute(statement).rowcount


def due_in(pool, **time):
    schedule_of(pool.pk)
    Schedule.objects.filter(pool=pool).update(next_at=timezone.now() + timedelta(**time), floor=None)


def test_a_missed_round_waits_until_the_operator_saves_the_schedule(member, partner, pages, commit):
    pool, operator = member.community.pool, pages(make_staff("Operator"))
    make_ready(member, partner)
    due_in(pool, days=-2)
    start_round(pool=pool)
    assert len(hold_rounds()) == 1
    with commit():
        start_due_rounds()
        wake_stalled_rounds()
    assert (Round.objects.get().state, Match.objects.count()) == (Round.State.FAILED, 0)
    assert examine_rounds().verdict == Verdict.WARNING

    url = reverse("admin:matching_schedule_change", args=[schedule_of(pool.pk).pk])
    assert url in operator.get("/admin/").text
    operator.post(
        url, {"days": [3], "time": "18:00", "time_zone": "UTC", "match_hours": 72, "matches_each": 3}
    )
    assert schedule_of(pool.pk).next_at > timezone.now()
    assert "on hold" not in operator.get("/admin/").text
    assert run_round(pool=pool).pairs == 1


def test_only_a_slot_that_leaves_no_time_to_check_is_held(db):
    near, far, by_hand = (make_community().pool for _ in range(3))
    due_in(near, hours=1)
    due_in(far, days=2)
    Schedule.objects.create(pool=by_hand, days=[])
    hold_rounds()
    assert [schedule.pool for schedule in held_schedules()] == [near]


@pytest.mark.slow
def test_a_senseless_value_restores_nothing_and_the_mended_backup_says_what_it_holds(mkq, backup, tmp_path):
    change(backup, "UPDATE matching_schedule SET next_at = '2020-01-02 18:00:00'")
    change(backup, "UPDATE members_pool SET name = CAST(x'ff' AS TEXT) || name")
    (line,) = mkq("restore", backup).stderr.splitlines()
    assert "backup is damaged" in line

    change(backup, "UPDATE members_pool SET name = 'Pool ' || id")
    assert "rounds are on hold in Pool 1" in mkq("restore", backup).stdout
    with closing(sqlite3.connect(tmp_path / "data" / "mkq.sqlite3")) as site:
        assert set(site.execute("SELECT next_at FROM matching_schedule")) == {(None,)}


@pytest.mark.parametrize("seed", range(5))
def test_a_backup_that_is_cut_short_or_overwritten_is_called_damaged(backup, seed):
    whole, chance = backup.read_bytes(), random.Random(seed)
    at = chance.randrange(len(whole) - 10_000)
    for damaged in [b"", whole[:at], whole[:at] + chance.randbytes(10_000) + whole[at + 10_000 :]]:
        backup.write_bytes(damaged)
        with pytest.raises(CommandError, match=r"is damaged.* use an earlier backup"):
            call_command("restore", backup)
