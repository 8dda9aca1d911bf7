"""The part of `mkq setup` by which people reach the site and it reaches them: its address and its mail."""

import os
from email.utils import parseaddr
from functools import partial
from urllib.parse import quote, urlsplit

from django.conf import settings
from django.core.mail import get_connection
from django.core.mail.backends.base import BaseEmailBackend

from mkq.hosting import mail_providers, variables
from mkq.hosting.questions import MAIL_PASSWORD, Questions
from mkq.hosting.trial_mail import in_its_own_words, mail_advice, send_test
from notifications.replies import MAIL_ERRORS
from notifications.smtp import SmtpBackend

MAIL_FLAGS = ("--mail-server", "--mail-user", "--from-email")


def ask_address(questions: Questions) -> dict[str, str]:
    """The variables to keep."""
    if _is_settled("MKQ_URL") and not questions.has("--url"):
        return {}
    now = settings.PUBLIC_URL or "this machine only"
    question = f"The site's public address, such as mkq.example.edu (Enter for {now})"
    url = questions.optional("--url", question, variables.site_url)
    return {"MKQ_URL": url} if url else {}


def ask_mail(questions: Questions, *, site_url: str, test_to: str) -> dict[str, str]:
    """The variables to keep, once the server has taken a test mail."""
    if _is_settled("EMAIL_URL") and not questions.has(*MAIL_FLAGS):
        return {}
    now = settings.EMAIL_HOST if settings.EMAIL_URL else "none"
    question = (
        "The mail server, such as mail.example.edu:587, "
        f"or one of {', '.join(mail_providers.APIS)} (Enter for {now})"
    )
    ask = questions.needed if questions.has(*MAIL_FLAGS) else questions.optional
    while server := ask("--mail-server", question, _as_typed):
        url, user = _with_login(questions, server)
        usual = settings.GIVEN_SENDER or (user if "@" in user else f"no-reply@{urlsplit(site_url).hostname}")
        sender = questions.needed("--from-email", "The address that mail comes from", variables.sender, usual)
        header = variables.from_header(sender, site_name=settings.SITE_NAME, site_url=site_url)
        try:
            send_test(_transport(url, site_url=site_url), sender=header, to=test_to)
        except MAIL_ERRORS as error:
            reason = in_its_own_words(error)
            problem = f"The test mail from {parseaddr(header)[1]} failed ({reason}). {mail_advice(error)}"
            questions.object("--mail-server", problem)
            questions.given |= dict.fromkeys([*MAIL_FLAGS, MAIL_PASSWORD])  # any of them may be at fault
        else:
            return {"EMAIL_URL": url, "MKQ_FROM_EMAIL": sender}
    return {}


def ask_quota(questions: Questions) -> dict[str, str]:
    """Only a flag gives it, as well-known servers have a default and most others have no quota."""
    if not questions.has("--mail-quota"):
        return {}
    questions.needed("--mail-quota", "", mail_providers.quota)
    return {"MKQ_MAIL_QUOTA": questions.given["--mail-quota"]}


def is_in_environment(name: str) -> bool:
    return bool(os.environ.get(name, "").strip())


def how_to_serve(site_url: str) -> str:
    site = urlsplit(site_url)
    if site.hostname in variables.LOCAL_HOSTS:
        return "Only this machine can open the site. `mkq setup` can give it a public address."
    if site.scheme == "https":
        return (
            f"{site_url} needs an HTTPS proxy in front of `mkq serve`, such as "
            f"`caddy reverse-proxy --from {site.netloc} --to 127.0.0.1:8000`."
        )
    return (
        f"Other machines reach {site_url} with `mkq serve --host 0.0.0.0 --port {site.port or 80}`, "
        "but without HTTPS, photos and passwords travel in the clear."
    )


def _is_settled(name: str) -> bool:
    return settings.DEMO or is_in_environment(name)


def _as_typed(server: str) -> str:
    """Checked, but not yet given a scheme, since that depends on whether there is a login."""
    variables.email_url(server)
    return "" if server.lower() == "none" else server


def _with_login(questions: Questions, server: str) -> tuple[str, str]:
    if server.lower() in mail_providers.APIS:
        provider = server.lower()
        return questions.needed(MAIL_PASSWORD, "Its API key", partial(_with_key, provider)), ""
    if mail_providers.api_named(server):
        return server, ""
    user = variables.mail_settings(variables.email_url(server))["EMAIL_HOST_USER"]
    if not user and (user := questions.optional("--mail-user", "Its user name (Enter for none)", str)):
        password = questions.needed(MAIL_PASSWORD, "Its password", str)
        scheme, separator, host = server.rpartition("://")
        server = f"{scheme}{separator}{quote(user, safe='')}:{quote(password, safe='')}@{host}"
    return variables.email_url(server), user or ""


def _with_key(provider: str, key: str) -> str:
    return variables.email_url(f"{provider}://{quote(key.strip(), safe='')}")


def _transport(url: str, *, site_url: str) -> BaseEmailBackend:
    mail = variables.mail_settings(url)
    if mail_providers.api_named(url):
        return get_connection(mail["EMAIL_BACKEND"], **mail["MAIL_OPTIONS"])
    return SmtpBackend(
        site_url=site_url,
        host=mail["EMAIL_HOST"],
        port=mail["EMAIL_PORT"] or (465 if mail.get("EMAIL_USE_SSL") else 25),
        username=mail["EMAIL_HOST_USER"] or "",
        password=mail["EMAIL_HOST_PASSWORD"] or "",
        use_tls=mail.get("EMAIL_USE_TLS", False),
        use_ssl=mail.get("EMAIL_USE_SSL", False),
    )
