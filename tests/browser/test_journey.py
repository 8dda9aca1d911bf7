import uuid
from datetime import date

from django.urls import reverse
from django.utils import timezone
from playwright.sync_api import expect

from chat.models import Message
from matching.rounds.schedule import change_schedule, schedule_of
from tests.browser.journey import Keyboard, Pointer
from tests.factories import mailed_code, make_community, make_staff
from tests.live import DESKTOP

BORN = date(timezone.now().year - 24, 3, 3)


def test_two_people_go_from_sign_up_to_a_live_chat_one_of_them_by_keyboard_alone(site, visit):
    domain = f"{uuid.uuid4().hex[:8]}.example"
    pool = make_community(domain=domain).pool
    schedule = schedule_of(pool.pk)
    schedule.floor = None  # with one candidate each, whom they may or may not favour
    change_schedule(schedule=schedule)
    wren, rowan = Pointer(visit()), Keyboard(visit(viewport=DESKTOP))

    for person, name, gender, seeks in [(wren, "Wren", "Woman", "Men"), (rowan, "Rowan", "Man", "Women")]:
        email = f"{name.lower()}@{domain}"
        person.sign_up(email)
        person.confirm(mailed_code(site.mailbox.wait_for(email)))
        person.agree()
        person.describe(name, BORN, gender, seeks)
        person.get_drawn()
        person.rate_ten()
        expect(person.page.get_by_text("You’re in the next round")).to_be_visible()

    operator = visit(make_staff("Operator"), reverse("admin:matching_round_start", args=[pool.pk]))
    operator.get_by_role("button", name="Run the round").click()

    for person, name, other in [(wren, "wren", "Rowan"), (rowan, "rowan", "Wren")]:
        site.mailbox.wait_for(f"{name}@{domain}", subject="new match")
        person.page.reload()
        expect(person.page.get_by_text(other)).to_have_count(0)
        person.say_yes()

    rowan.sees("Meet Wren")
    wren.press("Home")
    wren.press("Lift the veil")
    wren.sees("Meet Rowan")
    for person in (wren, rowan):
        person.press("Open the chat")

    wren.say("Hello, <b>you</b> 👋")
    rowan.reads("Hello, <b>you</b> 👋")
    rowan.say("Coffee on Thursday?")
    wren.reads("Coffee on Thursday?")
    assert Message.objects.filter(match__round__pool=pool).count() == 2
    assert "Traceback" not in site.logs()
