"""SAML answers from a real provider, set up in the ways that universities set theirs up."""

import base64

import pytest
from django.test import Client
from django.urls import reverse

from harness.providers import SamlProvider
from members.models import Identity, Member, SignOn
from members.sign_on.claims import FORMAL_NAMES
from members.sign_on.saml import entity_id, new_key_pair
from tests.sign_on.steps import HOST, deliver, onward_from, who

ADA = "ada@example.edu"
MAIL, AFFILIATION = FORMAL_NAMES["mail"], FORMAL_NAMES["edupersonscopedaffiliation"]
PAIRWISE = {FORMAL_NAMES["pairwise-id"]: ["x7@example.edu"]}
PEOPLE = {
    "student": {MAIL: [ADA], AFFILIATION: ["member@example.edu", "student@example.edu"]} | PAIRWISE,
    "graduate": {MAIL: [ADA], AFFILIATION: ["alum@example.edu", "student@example.org"]} | PAIRWISE,
    "plain names": {"mail": ["Ada@Example.edu"], "eduPersonPrincipalName": ["al15@example.edu"]},
    "address only": {MAIL: [ADA]},
    "nothing released": {},
}
PERSISTENT = {
    "authproc": {1: {"class": "saml:PersistentNameID", "attribute": MAIL}},
    "NameIDFormat": "urn:oasis:names:tc:SAML:2.0:nameid-format:persistent",
}


@pytest.fixture(scope="module")
def provider(simplesamlphp, tmp_path_factory):
    key, certificate = new_key_pair()
    folder = tmp_path_factory.mktemp("saml")
    with SamlProvider(folder, key=key, certificate=certificate, people=PEOPLE) as running:
        yield running


@pytest.fixture(scope="module")
def own_keys():
    return dict(zip(["private_key", "certificate"], new_key_pair(), strict=True))


@pytest.fixture
def sign_on(community, provider, own_keys, client):
    provider.configure({})
    fields = {"url": provider.metadata_url, "issuer": entity_id(provider.metadata_url)} | own_keys
    sign_on = SignOn.objects.create(
        community=community, protocol="saml", use="offered", trusts_addresses=True, **fields
    )
    provider.register(client.get(reverse("saml_metadata", args=[sign_on.pk])).text)
    return sign_on


@pytest.fixture
def arrive(sign_on, provider):
    """Returns the client, with the provider's XML as `.answer` and the last page's text as `.said`."""

    def log_in(name):
        client = Client(**HOST)
        answer = provider.answer(onward_from(client, sign_on), name)
        client.answer, client.said = base64.b64decode(answer).decode(), deliver(client, sign_on, answer)
        return client

    return log_in


@pytest.mark.parametrize("encrypted", [True, False])
@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("student", {}),
        ("student", {"saml20.sign.response": False}),
        ("student", {"nameid.encryption": True}),
        ("plain names", {}),
        ("address only", PERSISTENT),
    ],
)
def test_each_login_opens_the_same_account(arrive, provider, name, options, encrypted):
    provider.configure(options | {"assertion.encryption": encrypted})
    first = arrive(name)
    assert ("EncryptedAssertion" in first.answer, ADA in first.answer.lower()) == (encrypted, not encrypted)
    assert SignOn.objects.get().trouble == ""
    assert who(first) == who(arrive(name)) == Member.objects.get(email=ADA)


def test_the_required_claim_is_asked_for_at_every_login(arrive):
    SignOn.objects.update(required_claim="eduPersonScopedAffiliation", accepted_values="student")
    assert "doesn’t list you among them" in arrive("graduate").said
    assert not Member.objects.exists()
    assert who(arrive("student"))
    assert who(arrive("graduate")) is None
    assert "required claim" in SignOn.objects.get().trouble


@pytest.mark.parametrize("name", ["address only", "nothing released"])
def test_the_organiser_is_told_what_the_provider_holds_back(arrive, name):
    assert who(arrive(name)) is None
    assert "no lasting identifier" in SignOn.objects.get().trouble
    assert not Identity.objects.exists()


def test_an_answer_encrypted_to_an_earlier_key_is_refused(arrive):
    key, certificate = new_key_pair()
    SignOn.objects.update(private_key=key, certificate=certificate)
    assert "one that we could accept" in arrive("student").said
    assert "decrypt" in SignOn.objects.get().trouble


def test_an_answer_logs_in_once(sign_on, provider):
    client = Client(**HOST)
    answer = provider.answer(onward_from(client, sign_on), "student")
    deliver(client, sign_on, answer)
    assert who(client)
    client.post(reverse("account_logout"))
    assert "took too long" in deliver(client, sign_on, answer)
    assert who(client) is None
