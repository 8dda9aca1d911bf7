"""A strict SMTP server with TLS and a login, and mocks of providers' APIs, all on loopback."""

import json
import ssl
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult
from django.core.exceptions import ValidationError
from django.core.mail import send_mail
from django.core.management import CommandError, call_command

from harness.servers import LOOPBACK
from harness.site import Mailbox
from mkq.hosting.doctor import Verdict, examine_mail
from mkq.hosting.kept import kept_in
from mkq.hosting.mail_providers import APIS
from mkq.hosting.variables import email_url, mail_settings
from notifications.models import Notice
from tests.certificates import make_certificate
from tests.factories import PASSWORD

pytestmark = pytest.mark.django_db
ADDRESS = "new@example.edu"


@pytest.fixture
def use(settings):
    def point_at(url):
        mail = mail_settings(email_url(url))
        settings.MAIL_TRANSPORT = mail.pop("EMAIL_BACKEND")
        for name, value in mail.items():
            setattr(settings, name, value)

    return point_at


class StrictMailbox(Mailbox):
    """Like Postfix, it objects to a greeting only when it is told the recipient."""

    async def handle_RCPT(self, server, session, envelope, address, options):  # noqa: N802
        if session.host_name != "mkq.example.edu":
            return "504 5.5.2 Helo command rejected"
        if not session.authenticated:
            return "530 5.7.0 Authentication required"
        envelope.rcpt_tos.append(address)
        return "250 OK"


@pytest.fixture
def strict(request, tmp_path, settings, monkeypatch, use):
    def check(server, session, envelope, mechanism, login):
        return AuthResult(success=tuple(login) == (b"mkq", b"secret"), handled=False)

    scheme, mailbox = getattr(request, "param", "smtp+tls"), StrictMailbox()
    certificate, key = make_certificate(tmp_path)
    tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    tls.load_cert_chain(certificate, key)
    how = {"tls_context": tls} if scheme == "smtp+tls" else {"ssl_context": tls, "auth_require_tls": False}
    server = Controller(mailbox, LOOPBACK, mailbox.port, server_hostname="mail", authenticator=check, **how)
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    settings.SITE_URL = "https://mkq.example.edu"
    mailbox.url = f"{scheme}://mkq:secret@localhost:{mailbox.port}"
    use(mailbox.url)
    server.start()
    yield mailbox
    server.stop()


@pytest.mark.parametrize("strict", ["smtp+tls", "smtp+ssl"], indirect=True)
def test_mail_goes_over_tls_with_a_login_and_the_sites_name(strict, later, capsys):
    assert examine_mail().verdict == Verdict.OK
    assert strict.mails == []
    send_mail("Your code", "ABCD", None, [ADDRESS])
    later()
    call_command("sendtestemail", "ada@example.edu")
    assert [mail["To"] for mail in strict.mails] == [ADDRESS, "ada@example.edu"]
    assert "localhost took the mail" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("right", "wrong", "advice"),
    [
        ("secret", "mistyped", "user name and password"),
        ("secret", "sécret", "only ASCII"),
        ("mkq:secret@", "", "may want a login"),
        ("localhost", LOOPBACK, "certificate"),
        ("mkq.example", "other.example", "host name in MKQ_URL"),
    ],
)
def test_the_doctor_a_test_mail_and_the_log_all_say_why_mail_fails(
    strict, use, settings, later, caplog, right, wrong, advice
):
    use(strict.url.replace(right, wrong))
    settings.SITE_URL = settings.SITE_URL.replace(right, wrong)
    finding = examine_mail()
    assert (finding.verdict, advice in finding.remedy) == (Verdict.FAILED, True)
    with pytest.raises(CommandError, match=advice):
        call_command("sendtestemail", ADDRESS)
    send_mail("Your code", "ABCD", None, [ADDRESS])
    later()
    [line] = [record.getMessage() for record in caplog.records if record.name == "notifications.delivery"]
    assert advice in line
    assert Notice.objects.values_list("state", "refusals").get() == ("waiting", 0)


def test_a_test_mail_is_not_called_sent_when_there_is_no_server(settings):
    settings.MAIL_TRANSPORT = "notifications.printed.PrintedMail"
    with pytest.raises(CommandError, match="Nothing was sent"):
        call_command("sendtestemail", ADDRESS)


class Api(BaseHTTPRequestHandler):
    """Its answer has the fields that any of the providers gives."""

    def do_POST(self):
        self.server.received.append((self.headers, self.rfile.read(int(self.headers["Content-Length"]))))
        answer = {"id": "1", "messageId": "1", "MessageID": "1", "message": "Queued", "Message": "OK"}
        self.send_response(self.server.status)
        self.end_headers()
        self.wfile.write(json.dumps(answer).encode())


@pytest.fixture
def provider():
    with HTTPServer((LOOPBACK, 0), Api) as server:
        server.received, server.status = [], 200
        server.key = f"The-Key?api_url=http://{LOOPBACK}:{server.server_port}/"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.mark.parametrize("name", APIS)
def test_a_providers_api_is_sent_the_mail(provider, use, later, name):
    use(f"{name}://{provider.key}")
    send_mail("Your code", "ABCD", None, [ADDRESS], html_message="<b>WXYZ</b>")
    later()
    [(headers, body)] = provider.received
    assert ("YXBpOlRoZS1LZXk=" if name == "mailgun" else "The-Key") in str(headers)  # api:The-Key
    assert all(part in body for part in [b"ABCD", b"WXYZ", b"example.edu"])
    assert Notice.objects.get().state == "sent"
    assert examine_mail().verdict == Verdict.UNKNOWN


@pytest.mark.parametrize(
    ("status", "error", "refusals"),
    [(429, "Over quota: HTTP 429", 0), (401, "HTTP 401", 0), (503, "HTTP 503", 0), (400, "HTTP 400", 1)],
)
def test_a_providers_refusal_loses_no_mail(provider, use, later, status, error, refusals):
    use(f"brevo://{provider.key}")
    provider.status = status
    send_mail("Your code", "ABCD", None, [ADDRESS])
    later()
    assert Notice.objects.values_list("state", "error", "refusals").get() == ("waiting", error, refusals)


@pytest.mark.parametrize("typed", ["brevo://", "resend://hunter2@host", "postmark://hunter2?colour=red"])
def test_a_malformed_api_url_is_refused_without_quoting_the_key(typed):
    with pytest.raises(ValidationError, match="://KEY") as refusal:
        email_url(typed)
    assert "hunter2" not in str(refusal.value)


def test_setup_keeps_an_api_and_its_quota_once_the_test_mail_is_taken(
    provider, settings, tmp_path, monkeypatch
):
    settings.DATA_DIR, url = tmp_path, f"postmark://{provider.key}"
    monkeypatch.setenv("MKQ_ADMIN_PASSWORD", PASSWORD)
    flags = {"email": "ada@example.edu", "community": "Example", "admit": "open", "no_input": True}
    provider.status = 401
    with pytest.raises(CommandError, match="Check the API key"):
        call_command("setup", mail_server=url, **flags)
    provider.status = 200
    call_command("setup", mail_server=url, mail_quota="100 a day", **flags)
    assert kept_in(tmp_path).items() >= {"EMAIL_URL": url, "MKQ_MAIL_QUOTA": "100 a day"}.items()
