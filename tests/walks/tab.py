"""A browser's tab without scripts, on Django's client. Every page that it shows has to have a way on."""

from dataclasses import dataclass
from urllib.parse import urldefrag, urljoin, urlsplit

from bs4 import BeautifulSoup
from django.test import Client
from django.urls import resolve


def route(url):
    return resolve(urlsplit(url).path)


def is_shown(element):
    return not any(each.has_attr("hidden") or each.name == "template" for each in [element, *element.parents])


@dataclass
class Page:
    url: str
    status: int
    html: BeautifulSoup
    posted: dict | None  # what a reload would send again

    def shown(self, selector):
        return [element for element in self.html.select(selector) if is_shown(element)]

    @property
    def links(self):
        targets = (urldefrag(urljoin(self.url, link["href"])).url for link in self.shown("a[href]"))
        return [url for url in dict.fromkeys(targets) if url.startswith("/") and url != self.url]

    @property
    def buttons(self):
        return self.shown("form[method=post] button:not([type=button], [disabled])")

    @property
    def refuses(self):
        """Whether it says that what was sent has not been done."""
        return self.status >= 400 or bool(self.shown(".error, .errorlist, [aria-invalid=true]"))


class Tab:
    def __init__(self):
        self.client, self.history = Client(enforce_csrf_checks=True), []

    @property
    def page(self):
        return self.history[-1]

    def fetch(self, url, posted=None):
        """The page that a request ends on, or None for a download."""
        if posted is None:
            response = self.client.get(url, follow=True)
        else:
            referer = {"Referer": f"http://testserver{self.page.url}"}
            response = self.client.post(url, posted, follow=True, headers=referer)
        for target, _ in response.redirect_chain:
            url, posted = urljoin(url, target), None
        if response.status_code == 200 and response.has_header("Content-Disposition"):
            return None
        assert response.status_code < 500, f"{url} gave {response.status_code}"
        page = Page(url, response.status_code, BeautifulSoup(response.text, "html.parser"), posted)
        assert page.shown("h1"), f"{url} gave {page.status} and no page"
        if page.status >= 400:
            ways = (self.client.get(link, follow=True).status_code == 200 for link in page.links)
            assert page.buttons or any(ways), f"no link on {url} leads to a page"
        assert page.links or page.buttons, f"{url} has no way on"
        return page

    def show(self, page):
        if page:
            self.history.append(page)
        return page

    def open(self, url):
        return self.show(self.fetch(url))


def submission(page, button, answers):
    """The URL and fields that a tap on `button` sends. `answers` has what is typed or ticked, by name."""
    form, fields = button.find_parent("form"), {}
    for field in form.select("input[name], textarea[name], select[name]"):
        kind, name = field.get("type", field.name), field["name"]
        if kind in {"checkbox", "radio"}:
            values = [field.get("value", "on")] if field.has_attr("checked") else []
        elif kind == "select":
            values = [(field.select_one("[selected]") or field.option)["value"]]
        else:
            values = [] if kind == "file" else [field.get("value", field.text.strip())]
        fields.setdefault(name, []).extend(values)
        if kind != "hidden" and name in answers:
            fields[name] = [answers[name]] if answers[name] is not None else []
    if button.has_attr("name"):
        fields[button["name"]] = [button.get("value", "")]
    return urljoin(page.url, button.get("formaction") or form.get("action", "")), fields
