"""Single sign-on by SAML: a real provider, a real site, and a browser between them."""

import uuid

import pytest
from playwright.sync_api import expect

from harness.providers import SamlProvider
from members.models import Member, SignOn
from members.sign_on.claims import FORMAL_NAMES
from members.sign_on.saml import new_key_pair
from tests.factories import make_community, make_staff
from tests.live import violations

pytestmark = pytest.mark.slow


def test_an_organiser_sets_it_up_and_only_a_student_gets_in(simplesamlphp, site, visit, tmp_path):
    domain = f"{uuid.uuid4().hex[:8]}.example"
    community = make_community(domain=domain)
    people = {
        role: {
            FORMAL_NAMES["mail"]: [f"{role}@{domain}"],
            FORMAL_NAMES["pairwise-id"]: [f"id-{role}@{domain}"],
            FORMAL_NAMES["edupersonscopedaffiliation"]: [f"member@{domain}", f"{role}@{domain}"],
        }
        for role in ["student", "staff"]
    }
    key, certificate = new_key_pair()
    with SamlProvider(tmp_path, key=key, certificate=certificate, people=people) as provider:
        admin = visit(make_staff(), f"/admin/members/signon/add/?community={community.pk}")
        admin.get_by_label("SAML").check()
        admin.click("[name=_save]")
        own = admin.locator(".field-metadata_url .readonly").inner_text()
        provider.register(admin.request.get(own).text())
        admin.fill("#id_url", provider.metadata_url)
        admin.check("#id_trusts_addresses")
        admin.get_by_label("The only way in").check()
        admin.fill("#id_required_claim", "eduPersonScopedAffiliation")
        admin.fill("#id_accepted_values", "student")
        admin.screenshot(path=tmp_path / "admin.png", full_page=True)
        admin.click("[name=_save]")
        expect(admin.locator(".messagelist .success")).to_be_visible()

        def arrive(role):
            page = visit(path="/accounts/signup/")
            assert violations(page) == []
            page.screenshot(path=tmp_path / "join.png", full_page=True)
            page.get_by_role("button", name=f"Continue with {community.name}").click()
            page.fill("#username", role)
            page.fill("#password", provider.PASSWORD)
            page.press("#password", "Enter")
            return page

        try:
            page = arrive("staff")
            expect(page.get_by_text("doesn’t list you among them")).to_be_visible()
            page.screenshot(path=tmp_path / "refused.png", full_page=True)
            expect(arrive("student").get_by_role("heading", name="Before you start")).to_be_visible()
        finally:
            SignOn.objects.filter(pk=community.pk).delete()  # other tests share this login page
    assert Member.objects.get(community=community).email == f"student@{domain}"
