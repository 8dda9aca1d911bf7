import datetime
import io

import pytest
from django.core.management import CommandError, call_command

from matching.models.rounds import Schedule
from members.admission import community_admitting
from members.models import Community, Member, Pool
from tests.factories import PASSWORD

FLAGS = {"email": "Ada <Ada@Example.edu>", "community": "Example University", "admit": "example.edu"}

pytestmark = pytest.mark.django_db


@pytest.fixture
def set_up(monkeypatch):
    monkeypatch.setenv("MKQ_ADMIN_PASSWORD", PASSWORD)
    return lambda **flags: call_command("setup", no_input=True, **FLAGS | flags)


def test_flags_lead_from_nothing_to_an_admin_a_community_and_a_schedule(set_up):
    set_up(
        admit="@Example.edu, *.example.org",
        days="Mondays and THU",
        time="6:30 pm",
        time_zone="america/new york",
    )
    admin, schedule = Member.objects.get(email="ada@example.edu"), Schedule.objects.get()
    assert admin.is_superuser
    assert admin.check_password(PASSWORD)
    assert community_admitting(email="wren@maths.example.org").pool == schedule.pool
    assert (schedule.days, schedule.time, schedule.time_zone) == (
        [0, 3],
        datetime.time(18, 30),
        "America/New_York",
    )
    assert schedule.next_at.minute == 30


def test_questions_lead_there_too_and_a_bad_answer_is_asked_again(monkeypatch, capsys):
    answers = ["ada", "ada@example.edu", "password", PASSWORD, "Chess Club", "invite", "", "25:00", "", ""]
    monkeypatch.setattr("sys.stdin", io.StringIO("\n".join(answers) + "\n"))
    call_command("setup")
    said = capsys.readouterr()
    assert Community.objects.get().invite_code in said.out
    assert "Thursday" in said.out.splitlines()[-2]
    assert len(said.err.splitlines()) == 3
    assert Member.objects.get().check_password(PASSWORD)


@pytest.mark.parametrize(
    "flag",
    [
        {"email": "ada"},
        {"community": None},
        {"community": "x" * 101},
        {"admit": "example"},
        {"admit": ","},
        {"days": "t"},
        {"time": "teatime"},
        {"time_zone": "Mars/Olympus"},
    ],
)
def test_a_bad_flag_is_named_and_nothing_is_created(set_up, flag):
    with pytest.raises(CommandError, match=f"^--{next(iter(flag)).replace('_', '-')}: "):
        set_up(**flag)
    assert not Member.objects.exists()
    assert not Pool.objects.exists()


def test_a_second_run_adds_a_community_and_refuses_what_is_taken(set_up):
    set_up()
    set_up(email=None, community="The town", admit="open", days="none")
    assert Schedule.objects.get(pool__name="The town").next_at is None
    for taken in [{"admit": "example.org"}, {"community": "New"}, {"community": "New", "admit": "open"}]:
        with pytest.raises(CommandError, match=r"already|Only one"):
            set_up(email=None, **taken)
    assert (Member.objects.count(), Community.objects.count()) == (1, 2)
