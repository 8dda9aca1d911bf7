import datetime
import io

import pytest
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult
from django.core.management import CommandError, call_command
from django.utils import timezone

from harness.servers import LOOPBACK, free_port
from harness.site import Mailbox
from matching.models.rounds import Schedule
from members.joining import community_admitting
from members.models import Community, Member, Pool
from mkq.hosting.doctor import Verdict, examine_setup
from mkq.hosting.kept import kept_in
from mkq.hosting.variables import mail_settings
from tests.factories import PASSWORD

FLAGS = {"email": "Ada <Ada@Example.edu>", "community": "Example University", "admit": "example.edu"}
MAIL_PASSWORD = "p@ss/w#rd?%41"

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def data_folder(settings, tmp_path):
    settings.DATA_DIR = tmp_path


@pytest.fixture
def typing(monkeypatch):
    return lambda *answers: monkeypatch.setattr("sys.stdin", io.StringIO("\n".join(answers) + "\n"))


@pytest.fixture
def guarded_mailbox():
    """A mail server that wants a login."""

    def check(server, session, envelope, mechanism, login):
        return AuthResult(success=tuple(login) == (b"mkq@example.edu", MAIL_PASSWORD.encode()), handled=False)

    mailbox = Mailbox()
    server = Controller(
        mailbox,
        LOOPBACK,
        mailbox.port,
        server_hostname="localhost",
        authenticator=check,
        auth_require_tls=False,
    )
    server.start()
    yield mailbox
    server.stop()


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


def test_questions_lead_there_too_and_a_bad_answer_is_asked_again(monkeypatch, capsys, settings):
    settings.MAIL_TRANSPORT = "notifications.printed.PrintedMail"
    answers = ["ada", "ada@example.edu", "password", PASSWORD, "Chess Club", "invite", "", "25:00", "", ""]
    monkeypatch.setattr("sys.stdin", io.StringIO("\n".join(answers) + "\n"))
    call_command("setup")
    said = capsys.readouterr()
    assert Community.objects.get().invite_code in said.out
    assert "first round is on Thu" in said.out
    assert "No mail leaves" in said.out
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
        {"pool": "Nowhere"},
        {"url": "example.edu/mkq"},
        {"mail_server": "ada@example.edu"},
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


def test_a_second_community_is_told_whom_it_will_meet(set_up, typing, capsys):
    set_up()
    assert "pool" not in capsys.readouterr().out
    set_up(email=None, community="The town", admit="open")
    assert "separate pool, so its members never meet those of Example University" in capsys.readouterr().out
    typing("The college", "example.org", "example university")
    call_command("setup")
    assert "paired with those of Example University" in capsys.readouterr().out
    assert Community.objects.get(name="The college").pool.name == "Example University"
    assert Pool.objects.count() == 2


def test_a_later_run_adds_only_the_address_and_mail_and_asks_again_until_the_test_gets_through(
    set_up, typing, guarded_mailbox, tmp_path, capsys
):
    set_up()
    server = [f"{LOOPBACK}:{guarded_mailbox.port}", "mkq@example.edu"]
    typing("", "MKQ.example.edu/", *server, "mistyped", "", *server, MAIL_PASSWORD, "")
    call_command("setup")
    said, kept = capsys.readouterr(), kept_in(tmp_path)
    assert "Check the user name and password" in said.err
    assert "HTTPS proxy" in said.out
    assert [(mail["From"], mail["To"]) for mail in guarded_mailbox.mails] == [
        ("MKQ <mkq@example.edu>", "ada@example.edu")
    ]
    assert kept["MKQ_URL"] == "https://mkq.example.edu"
    assert mail_settings(kept["EMAIL_URL"])["EMAIL_HOST_PASSWORD"] == MAIL_PASSWORD
    assert (tmp_path / "settings.json").stat().st_mode & 0o077 == 0
    assert Community.objects.count() == 1

    call_command("setup", no_input=True, url="dates.example.edu")
    assert kept_in(tmp_path) == kept | {"MKQ_URL": "https://dates.example.edu"}


def test_a_script_whose_test_mail_fails_creates_and_keeps_nothing(set_up, tmp_path):
    with pytest.raises(CommandError, match=r"^--mail-server: The test mail .* name and port"):
        set_up(url="mkq.example.edu", mail_server=f"{LOOPBACK}:{free_port()}")
    assert (Member.objects.count(), kept_in(tmp_path)) == (0, {})


def test_what_the_environment_sets_is_not_asked_and_is_said_to_win(set_up, typing, monkeypatch, capsys):
    monkeypatch.setenv("MKQ_URL", "https://mkq.example.edu")
    monkeypatch.setenv("EMAIL_URL", "smtp://localhost")
    set_up(url="other.example.edu")
    assert "MKQ_URL is set in the environment, which wins" in capsys.readouterr().out
    typing("")
    call_command("setup")
    assert "such as" not in capsys.readouterr().out


@pytest.mark.parametrize("lost", [{"is_staff": False}, {"is_superuser": False}])
def test_the_doctor_notices_a_lost_admin_and_setup_gives_the_rights_back(set_up, typing, monkeypatch, lost):
    set_up()
    Member.objects.update(**lost)
    assert examine_setup().verdict == Verdict.FAILED
    monkeypatch.delenv("MKQ_ADMIN_PASSWORD")
    typing("Ada@example.edu", "")
    call_command("setup")
    assert examine_setup().verdict == Verdict.OK
    assert Member.objects.get().check_password(PASSWORD)
    assert Community.objects.count() == 1


@pytest.mark.parametrize("unfit", [{"confirmed_at": None}, {"banned_at": timezone.now()}])
def test_an_account_that_could_not_work_as_admin_is_passed_over_for_a_new_one(set_up, unfit):
    set_up()
    Member.objects.update(**unfit)
    with pytest.raises(CommandError, match="Use another address"):
        call_command("setup", no_input=True, email="ada@example.edu")
    call_command("setup", no_input=True, email="grace@example.edu")
    assert Member.objects.admins().get().email == "grace@example.edu"
