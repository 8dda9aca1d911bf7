"""SAML answers that the test signs itself. test_saml.py has a real provider."""

import base64
import threading
import zlib
from datetime import timedelta
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from urllib.parse import parse_qs, urlsplit

import pytest
from django.test import Client
from django.urls import reverse
from django.utils import timezone
from lxml import etree
from onelogin.saml2.utils import OneLogin_Saml2_Utils

from members.models import Member, SignOn
from members.sign_on.claims import FORMAL_NAMES
from members.sign_on.saml import entity_id, new_key_pair

SAML = "urn:oasis:names:tc:SAML:2.0"
HOST = {"HTTP_HOST": "localhost:8000"}
METADATA = """<EntityDescriptor xmlns="{saml}:metadata" entityID="urn:provider"><IDPSSODescriptor>
<KeyDescriptor><KeyInfo xmlns="http://www.w3.org/2000/09/xmldsig#"><X509Data>
<X509Certificate>{certificate}</X509Certificate></X509Data></KeyInfo></KeyDescriptor>
<SingleSignOnService Binding="{saml}:bindings:HTTP-Redirect" Location="http://localhost/login"/>
</IDPSSODescriptor></EntityDescriptor>"""
ANSWER = """<p:Response xmlns:p="{saml}:protocol" xmlns:saml="{saml}:assertion" ID="_r" Version="2.0"
 IssueInstant="{now}" Destination="{acs}" InResponseTo="{asked}"><saml:Issuer>urn:provider</saml:Issuer>
<p:Status><p:StatusCode Value="{saml}:status:Success"/></p:Status>
<saml:Assertion ID="_a" Version="2.0" IssueInstant="{now}"><saml:Issuer>urn:provider</saml:Issuer>
<saml:Subject><saml:NameID Format="{saml}:nameid-format:{lasting}">n</saml:NameID>
<saml:SubjectConfirmation Method="{saml}:cm:bearer">
<saml:SubjectConfirmationData NotOnOrAfter="{end}" Recipient="{acs}" InResponseTo="{asked}"/>
</saml:SubjectConfirmation></saml:Subject><saml:Conditions NotOnOrAfter="{end}"/>
<saml:AuthnStatement AuthnInstant="{now}"><saml:AuthnContext>
<saml:AuthnContextClassRef>{saml}:ac:classes:Password</saml:AuthnContextClassRef>
</saml:AuthnContext></saml:AuthnStatement><saml:AttributeStatement><saml:Attribute Name="{mail}">
<saml:AttributeValue>ada@example.edu</saml:AttributeValue></saml:Attribute></saml:AttributeStatement>
</saml:Assertion></p:Response>"""


@pytest.fixture
def keys():
    return new_key_pair()


@pytest.fixture
def sign_on(community, keys, tmp_path):
    bare = "".join(keys[1].splitlines()[1:-1])
    (tmp_path / "metadata").write_text(METADATA.format(saml=SAML, certificate=bare))
    key, certificate = new_key_pair()
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/metadata"
        fields = {"url": url, "issuer": entity_id(url), "private_key": key, "certificate": certificate}
        yield SignOn.objects.create(
            community=community, protocol="saml", use="offered", trusts_addresses=True, **fields
        )
        server.shutdown()


def answer_to(client, sign_on, keys, lasting="persistent"):
    onward = client.post(reverse("sign-on", args=[sign_on.pk])).context["onward"]
    packed = base64.b64decode(parse_qs(urlsplit(onward).query)["SAMLRequest"][0])
    asked = etree.fromstring(zlib.decompress(packed, -15))
    now, end = (f"{timezone.now() + timedelta(minutes=later):%Y-%m-%dT%H:%M:%SZ}" for later in (0, 5))
    about = {"asked": asked.get("ID"), "acs": asked.get("AssertionConsumerServiceURL"), "lasting": lasting}
    xml = ANSWER.format(saml=SAML, now=now, end=end, mail=FORMAL_NAMES["mail"], **about)
    return base64.b64encode(OneLogin_Saml2_Utils.add_sign(xml, *keys)).decode()


def deliver(client, sign_on, answer):
    """As a browser does: the post from the provider's page carries no cookie, and the redirect does."""
    poster = Client(enforce_csrf_checks=True, **HOST)
    held = poster.post(reverse("saml_acs", args=[sign_on.pk]), {"SAMLResponse": answer})
    client.cookies.update(held.cookies)
    return client.get(held.url, follow=True).text


def test_only_a_signed_answer_to_this_browser_with_a_lasting_identifier_logs_in(sign_on, keys):
    client = Client(**HOST)
    own = client.get(reverse("saml_metadata", args=[sign_on.pk])).text
    assert 'use="encryption"' in own
    assert "validUntil" not in own
    wrong_key = answer_to(client, sign_on, (sign_on.private_key, sign_on.certificate))
    for bad in [wrong_key, answer_to(client, sign_on, keys, "transient"), "", "bm90IHhtbA=="]:
        assert "one that we could accept" in deliver(client, sign_on, bad)
    good = answer_to(client, sign_on, keys)
    assert "another browser" in deliver(Client(**HOST), sign_on, good)
    assert not Member.objects.exists()
    deliver(client, sign_on, good)
    assert client.session["_auth_user_id"] == str(Member.objects.get(email="ada@example.edu").pk)
