"""A member's steps through the site, taken with a pointer or by keyboard alone."""

import re

from playwright.sync_api import expect

from tests.factories import PASSWORD, portrait


class Pointer:
    def __init__(self, page):
        self.page = page

    def activate(self, control):
        control.click()

    def tick(self, label):
        self.page.get_by_label(label, exact=True).check()

    def write(self, label, text):
        self.page.get_by_label(label).fill(text)

    def write_date(self, label, day):
        self.write(label, day.isoformat())

    def rate(self, value):
        self.press(str(value))

    def press(self, name):
        button, link = (self.page.get_by_role(role, name=name, exact=True) for role in ("button", "link"))
        self.activate(button.or_(link))

    def sees(self, heading):
        expect(self.page.get_by_role("heading", name=heading)).to_be_visible()
        self.page.wait_for_load_state()

    def sign_up(self, email):
        self.press("Get your contour")
        self.sees("Join")
        self.write("Email", email)
        self.write("Password", PASSWORD)
        self.press("Send me a code")
        self.sees("Check your mail")

    def confirm(self, code):
        self.write("Code", code)
        self.press("Confirm")

    def agree(self):
        self.sees("Before you start")
        self.tick("I agree to my face, my ratings and the genders I’d like to meet being used in this way.")
        self.press("Continue")

    def describe(self, name, born, gender, seeks):
        self.sees("First, the basics")
        self.write("Your name", name)
        self.write_date("Birth date", born)
        self.tick(gender)
        self.write("Height", "5'9")
        self.tick(seeks)
        self.press("Continue")

    def get_drawn(self):
        self.sees("One photo")
        with self.page.expect_file_chooser() as chooser:
            self.choose_file()
        chooser.value.set_files({"name": "me.jpg", "mimeType": "image/jpeg", "buffer": portrait()})
        self.sees("Here you are")
        self.press("Keep it")
        self.sees("Add your look")
        self.press("Skip for now")

    def choose_file(self):
        self.page.get_by_text("Choose a photo").click()

    def rate_ten(self):
        self.press("Start rating")
        self.sees("All else equal")
        for count, value in enumerate([5, 2, 7, 4, 6, 1, 3, 6, 5, 2]):
            expect(self.page.get_by_text(f"{count} of 10", exact=True)).to_be_visible()
            self.page.wait_for_timeout(350)  # a quicker tap counts as a double one
            self.rate(value)
        self.press("See your type")
        self.page.wait_for_url("**/your-type/")
        self.press("Home")

    def say_yes(self):
        self.activate(
            self.page.get_by_role("link", name=re.compile("See your match|Turn over the first card"))
        )
        self.sees("Would you like to meet?")
        self.press("Yes")

    def say(self, text):
        self.page.get_by_label("Message", exact=True).fill(text)
        self.press("Send")

    def reads(self, text):
        expect(self.page.locator("#messages").get_by_text(text)).to_be_visible()


class Keyboard(Pointer):
    def reach(self, control):
        expect(control).to_be_attached()
        self.page.wait_for_load_state()
        for _ in range(60):
            if control.evaluate("control => control === document.activeElement"):
                return
            on_radio = self.page.evaluate("document.activeElement.type === 'radio'")
            to_radio = control.get_attribute("type") == "radio"
            self.page.keyboard.press("ArrowDown" if on_radio and to_radio else "Tab")
        raise AssertionError(f"the keyboard does not reach {control}")

    def activate(self, control):
        self.reach(control)
        self.page.keyboard.press("Enter")

    def tick(self, label):
        self.reach(self.page.get_by_label(label, exact=True))
        self.page.keyboard.press("Space")

    def write(self, label, text):
        self.reach(self.page.get_by_label(label))
        self.page.keyboard.type(text)

    def write_date(self, label, day):
        self.write(label, f"{day:%m%d%Y}")

    def rate(self, value):
        self.page.keyboard.press(str(value))

    def choose_file(self):
        self.activate(self.page.get_by_label("Choose a photo"))

    def say(self, text):
        self.reach(self.page.get_by_label("Message", exact=True))
        self.page.keyboard.type(text)
        self.page.keyboard.press("Enter")
