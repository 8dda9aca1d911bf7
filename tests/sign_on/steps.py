"""The steps of a login that several kinds of test take."""

from django.test import Client
from django.urls import reverse

from members.models import Member

HOST = {"HTTP_HOST": "localhost:8000"}


def who(client):
    return Member.objects.filter(pk=client.session.get("_auth_user_id")).first()


def onward_from(client, sign_on):
    return client.post(reverse("sign-on", args=[sign_on.pk])).context["onward"]


def deliver(client, sign_on, answer):
    """As a browser does: the post from the provider's page carries no cookie, and the redirect does."""
    poster = Client(enforce_csrf_checks=True, **HOST)
    held = poster.post(reverse("saml_acs", args=[sign_on.pk]), {"SAMLResponse": answer})
    client.cookies.update(held.cookies)
    return client.get(held.url, follow=True).text
