"""No role sees who was matched with whom, outside a report."""

import pytest
from django.apps import apps
from django.contrib import admin
from django.urls import reverse

from chat.messages import send_message
from matching.matches.fetching import match_for
from members.models import Member
from notifications.models import Notice
from tests.factories import make_match, make_staff
from tests.promises.leaks import comparable
from tests.promises.routes import every_route, undone


def admin_pages(member, match):
    """Every route, and each table's list, search, rows, history and deletion preview."""
    yield from (route.url(owner=member, match=match) for route in every_route() if route.is_admin)
    for model in filter(admin.site.is_registered, apps.get_models()):
        start = f"/admin/{model._meta.app_label}/{model._meta.model_name}/"
        yield f"{start}?q={member.email}"
        for pk in model.objects.values_list("pk", flat=True):
            yield from (f"{start}{pk}/{page}/" for page in ["change", "history", "delete"])


@pytest.mark.slow
def test_the_admin_looks_the_same_whoever_the_partner_is(pages, member, partner, outsider):
    client = pages(make_staff())
    match = make_match(member, partner, mutual=True)
    send_message(side=match_for(partner, match.public_id), text="Hello")
    urls = sorted(set(admin_pages(member, match)) - {reverse("admin:members_community_add")})  # a random code

    def everything():
        return {url: comparable(client.get(url)) for url in urls}

    everything()  # the first look makes default schedules
    before = everything()
    match.second = outsider
    match.save()
    match.sides.filter(member=partner).update(member=outsider)
    match.sides.filter(partner=partner).update(partner=outsider)
    match.messages.update(sender=outsider)
    assert Notice.objects.filter(member=partner).update(member=outsider)
    assert [url for url, page in everything().items() if page != before[url]] == []
    with undone():  # and the comparison does notice a change
        Member.objects.filter(pk=outsider.pk).update(display_name="Another")
        assert everything() != before


@pytest.mark.parametrize(
    ("table", "lookup"),
    [
        ("members_member", "sides__partner__email"),
        ("members_member", "sides__match"),
        ("members_community", "members__sides__partner"),
        ("members_pool", "rounds__matches__first"),
        ("matching_schedule", "pool__rounds__matches__first"),
        ("matching_round", "matches__first"),
        ("notifications_notice", "member"),
        ("notifications_notice", "key"),
    ],
)
def test_no_filter_reaches_a_match(pages, match, member, table, lookup):
    page = pages(make_staff()).get(reverse(f"admin:{table}_changelist"), {lookup: member.pk})
    assert page.status_code == 400
