"""The way to a provider on another host and back, under the site's content security policy."""

import uuid

from playwright.sync_api import expect

from harness.providers import OpenIdProvider
from members.models import Member, SignOn
from tests.factories import make_community
from tests.live import violations


def test_a_newcomer_joins_through_their_university(site, visit, tmp_path):
    domain = f"{uuid.uuid4().hex[:8]}.example"
    community = make_community(domain=domain)
    with OpenIdProvider(tmp_path) as provider:
        provider.add("ada", email=f"ada@{domain}", email_verified=True)
        client = {"url": provider.url, "issuer": provider.url, "client_id": "mkq", "client_secret": "s"}
        sign_on = SignOn.objects.create(community=community, use="offered", **client)
        try:
            page = visit(path="/accounts/signup/")
            assert violations(page) == []
            page.screenshot(path=tmp_path / "join.png", full_page=True)
            page.get_by_role("button", name=f"Continue with {community.name}").click()
            page.locator("input[name=sub]:visible").first.fill("ada")
            page.keyboard.press("Enter")
            expect(page.get_by_role("link", name="Log out")).to_be_visible()
        finally:
            sign_on.delete()  # other tests share this login page
    assert Member.objects.get(community=community).email == f"ada@{domain}"
