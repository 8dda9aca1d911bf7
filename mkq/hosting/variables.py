"""Variables as people type them. Each reader returns the clean value, or raises ValidationError with advice.

The settings import this, so it imports no model. No advice quotes a value that may hold a password.
"""

import ipaddress
import re
from collections.abc import Callable
from email.utils import formataddr, parseaddr
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import SplitResult, quote, unquote, urlsplit

from django.core.exceptions import ImproperlyConfigured, ValidationError
from environ import Env

from members.time_zones import find_time_zone
from mkq.hosting.mail_providers import api_named, api_settings

T = TypeVar("T")

LOCAL_HOSTS = {"localhost", "127.0.0.1", "::1"}
LOG_LEVELS = ["DEBUG", "INFO", "WARNING", "ERROR", "CRITICAL"]
OFF = {"0", "false", "off", "n", "no"}
HOST_NAME = re.compile(r"[\w-]+(\.[\w-]+)*")
LOGIN = re.compile(r"(?P<scheme>[\w+]+://)(?P<user>[^:/]*):(?P<password>.*)@(?P<rest>[^@]*)")
AT_SIGN_IN_QUERY = re.compile(r"[?&][a-z_]{4,}=[^@]*@[^@]*$")


class Variables(Env):
    def read(self, name: str, reader: Callable[[str], T], default: T) -> T:
        typed = self.str(name, default="").strip()
        # Docker's --env-file and Windows's `set` leave the quotes on.
        typed = re.sub(r"""^(["'])(.*)\1$""", r"\2", typed)
        try:
            return reader(typed) if typed else default
        except ValidationError as error:
            raise ImproperlyConfigured(f"{name}: {error.message}") from None


def site_url(typed: str) -> str:
    """The origin as a browser would send it. With no scheme, a name gets HTTPS."""
    advice = "It should look like https://mkq.example.edu, with no path."
    url = _split(typed if "://" in typed else f"//{typed}", advice)
    if url.scheme not in {"", "http", "https"} or url.path.strip("/") or url.query or "@" in url.netloc:
        raise ValidationError(advice)
    host = _host(url, advice)
    is_plain = url.port != 443 and (url.port == 80 or host == "localhost" or _is_ip_address(url.hostname))
    scheme = url.scheme or ("http" if is_plain else "https")
    is_usual_port = url.port in {None, 443 if scheme == "https" else 80}
    return f"{scheme}://{host}" if is_usual_port else f"{scheme}://{host}:{url.port}"


def email_url(typed: str) -> str:
    """With no scheme, mail is encrypted unless it stays on this machine or goes to a relay on port 25."""
    advice = "It should look like mail.example.edu:587, or smtp+tls://user:password@mail.example.edu:587"
    if api_named(typed):
        api_settings(typed)  # checks it
        return typed
    url = _split(typed if "://" in typed else f"bare://{typed}", advice)
    if url.scheme in Env.EMAIL_SCHEMES and not url.scheme.startswith("smtp"):
        return typed  # such as dummymail://, for a benchmark
    if url.scheme not in {"bare", *Env.EMAIL_SCHEMES} or url.path.strip("/"):
        raise ValidationError(advice)
    if url.username and url.password is None:  # most likely an email address, typed for the server's
        raise ValidationError(advice)
    host = _host(url, advice)
    if url.port == 465 and url.scheme in {"bare", "smtps"}:
        url = url._replace(scheme="smtp+ssl")
    elif url.scheme == "bare":
        is_relay = url.hostname in LOCAL_HOSTS or (url.port == 25 and not url.username)
        url = url._replace(scheme="smtp" if is_relay else "smtp+tls")
        if not (url.port or is_relay):
            url = url._replace(netloc=f"{url.netloc.rstrip(':')}:587")
    login = f"{url.username}:{url.password}@" if url.username else ""
    return url._replace(netloc=login + host + (f":{url.port}" if url.port else ""), path="").geturl()


def mail_settings(url: str) -> dict[str, Any]:
    if api_named(url):
        return api_settings(url)
    mail = Env.email_url_config(url) if url else {}
    return mail | {"EMAIL_BACKEND": "notifications.smtp.SmtpBackend"} if url.startswith("smtp") else mail


def sender(typed: str) -> str:
    name, address = parseaddr(" ".join(typed.split()))
    if not (address.isascii() and re.fullmatch(rf"[^@\s]+@{HOST_NAME.pattern}", address)):
        raise ValidationError(f"It should be an address like no-reply@example.edu, not {typed!r}.")
    return typed if name else address


def from_header(sender: str, *, site_name: str, site_url: str) -> str:
    name, address = parseaddr(" ".join(sender.split()))
    return formataddr((name or site_name, address or f"no-reply@{urlsplit(site_url).hostname}"))


def database_url(typed: str) -> str:
    advice = "It should look like postgres://user:password@host/name, or be left unset."
    url = _escape_login(typed)
    try:
        is_sound = url.startswith(("postgres://", "postgresql://")) and (
            Env.db_url_config(url)["NAME"] or "service=" in url
        )
    except ValueError:
        is_sound = False
    if not is_sound:
        raise ValidationError(advice)
    return url


def redis_url(typed: str) -> str:
    advice = "It should look like redis://host:6379/0, or be left unset."
    url = _split(typed, advice)
    if url.scheme not in {"redis", "rediss"} or not re.fullmatch(r"\d*", url.path.strip("/")):
        raise ValidationError(advice)
    return url.geturl()


def time_zone(typed: str) -> str:
    try:
        return find_time_zone(typed)
    except ValidationError:  # whose words cannot be translated before the settings have loaded
        raise ValidationError(f"Name a big city in the zone, such as Europe/London, not {typed!r}.") from None


def log_level(typed: str) -> str:
    level = {"WARN": "WARNING", "FATAL": "CRITICAL"}.get(typed.upper(), typed.upper())
    if level not in LOG_LEVELS:
        raise ValidationError(f"Choose from {', '.join(LOG_LEVELS)}, not {typed!r}.")
    return level


def count(typed: str) -> int:
    if not (typed.isdecimal() and int(typed)):
        raise ValidationError(f"It should be a whole number from 1 up, not {typed!r}.")
    return int(typed)


def switch(typed: str) -> bool:
    if typed.lower() not in {*Env.BOOLEAN_TRUE_STRINGS, *OFF}:
        raise ValidationError(f"It should be 1 for on or 0 for off, not {typed!r}.")
    return typed.lower() not in OFF


def folder(typed: str) -> Path:
    try:
        return Path(typed).expanduser()
    except RuntimeError:
        raise ValidationError(f"It should be a path like ~/mkq or /srv/mkq, not {typed!r}.") from None


def one_line(typed: str) -> str:
    return " ".join(typed.split())


def _escape_login(url: str) -> str:
    """All up to the last @ is the login, so a password may hold @ / # or ?, percent-encoded or not."""
    if AT_SIGN_IN_QUERY.search(url) or not (parts := LOGIN.fullmatch(url)):
        return url
    user, password = (quote(unquote(parts[name]), safe="") for name in ["user", "password"])
    return f"{parts['scheme']}{user}:{password}@{parts['rest']}"


def _split(typed: str, advice: str) -> SplitResult:
    try:
        url = urlsplit(_escape_login(typed))
        url.port  # noqa: B018  checks it
    except ValueError:
        raise ValidationError(advice) from None
    return url


def _host(url: SplitResult, advice: str) -> str:
    name = (url.hostname or "").rstrip(".")
    if ":" in name:
        return f"[{name}]"
    try:
        name = name.encode("idna").decode()
    except UnicodeError:
        raise ValidationError(advice) from None
    if not HOST_NAME.fullmatch(name):
        raise ValidationError(advice)
    return name


def _is_ip_address(host: str | None) -> bool:
    try:
        return bool(ipaddress.ip_address(host or ""))
    except ValueError:
        return False
