"""SAML answers that the test signs itself. test_saml_provider.py has a real provider's."""

import base64
import threading
import zlib
from datetime import timedelta
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from urllib.parse import parse_qs, urlsplit

import pytest
import xmlsec
from django.test import Client
from django.urls import reverse
from django.utils import timezone
from lxml import etree
from onelogin.saml2.utils import OneLogin_Saml2_Utils

from members.models import Member, SignOn
from members.sign_on.claims import FORMAL_NAMES
from members.sign_on.saml import entity_id, new_key_pair
from tests.sign_on.steps import HOST, deliver, onward_from, who

SAML = "urn:oasis:names:tc:SAML:2.0"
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


def answer_to(client, sign_on, keys, lasting="persistent", encrypted_to=None):
    onward = onward_from(client, sign_on)
    packed = base64.b64decode(parse_qs(urlsplit(onward).query)["SAMLRequest"][0])
    asked = etree.fromstring(zlib.decompress(packed, -15))
    now, end = (f"{timezone.now() + timedelta(minutes=later):%Y-%m-%dT%H:%M:%SZ}" for later in (0, 5))
    about = {"asked": asked.get("ID"), "acs": asked.get("AssertionConsumerServiceURL"), "lasting": lasting}
    xml = ANSWER.format(saml=SAML, now=now, end=end, mail=FORMAL_NAMES["mail"], **about)
    if encrypted_to:
        xml = as_shibboleth_encrypts(xml, encrypted_to)
    return base64.b64encode(OneLogin_Saml2_Utils.add_sign(xml, *keys)).decode()


def as_shibboleth_encrypts(xml, certificate):
    """With AES-GCM, its default since version 4. SimpleSAMLphp has only AES-CBC."""
    answer, kinds = etree.fromstring(xml), xmlsec.constants
    assertion = answer.find(f"{{{SAML}:assertion}}Assertion")
    wrapper = etree.SubElement(answer, f"{{{SAML}:assertion}}EncryptedAssertion")
    wrapper.append(assertion)
    data = xmlsec.template.encrypted_data_create(
        answer, kinds.TransformAes128Gcm, type=kinds.TypeEncElement, ns="xenc"
    )
    xmlsec.template.encrypted_data_ensure_cipher_value(data)
    about_key = xmlsec.template.encrypted_data_ensure_key_info(data, ns="ds")
    key = xmlsec.template.add_encrypted_key(about_key, kinds.TransformRsaOaep)
    xmlsec.template.encrypted_data_ensure_cipher_value(key)
    manager = xmlsec.KeysManager()
    manager.add_key(xmlsec.Key.from_memory(certificate, kinds.KeyDataFormatCertPem))
    context = xmlsec.EncryptionContext(manager)
    context.key = xmlsec.Key.generate(kinds.KeyDataAes, 128, kinds.KeyDataTypeSession)
    context.encrypt_xml(data, assertion)
    return etree.tostring(answer)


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
    assert who(client).email == "ada@example.edu"


def test_an_assertion_in_shibboleths_cipher_is_read(sign_on, keys):
    client = Client(**HOST)
    answer = answer_to(client, sign_on, keys, encrypted_to=sign_on.certificate)
    assert b"aes128-gcm" in base64.b64decode(answer)
    assert b"ada@" not in base64.b64decode(answer)
    deliver(client, sign_on, answer)
    assert who(client).email == "ada@example.edu"
