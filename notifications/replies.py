"""What a mail server's or a provider's refusal means, and what an operator can do about it."""

import re
import smtplib
import ssl
from datetime import timedelta
from http import HTTPStatus

import requests
from anymail.exceptions import AnymailError, AnymailRecipientsRefused

from notifications.failures import Failure, Outage, SendingRefused, Unconfirmed, Undeliverable, retry_after
from notifications.smtp import NoAnswer

MAIL_ERRORS = (OSError, ValueError, AnymailError)
CLOSING, LOG_IN_FIRST = 421, 530
# RFC 3463's codes for a mailbox or domain that does not exist. A bare 550 may as well mean "log in first".
NO_SUCH_ADDRESS = re.compile(r"5\d\d 5\.1\.(1|2|3|6|10)")
# No standard code says that the sender's quota is spent, so these are the providers' own.
OUR_QUOTA = re.compile(
    r"""^\d+\ (5\.4\.5 | 4\.3\.2 | 5\.7\.23[23])\b          # Gmail; Exchange's connections and tenants
    | SMTP\ relay\ limit                                    # Google's relay
    | STOREDRV\.Submission.*Quota                           # Exchange's mailboxes
    | ^(?!\d+\ \d\.2\.[12]\b) .* (                          # not about the recipient's mailbox
        throttl | rate.?limit | (sending|daily|hourly)\ (\w+\ )?(quota|limit)
        | too\ many\ (messages|e?mails|connections)
    )""",
    re.VERBOSE | re.IGNORECASE,
)
AFTER_THROTTLING, AFTER_QUOTA = timedelta(seconds=10), timedelta(minutes=5)

QUOTA = "The provider’s quota is spent. State it in MKQ_MAIL_QUOTA, so that some is kept for codes."
SILENCE = "The mail went out and no answer came, so it may have arrived. The server may be overloaded."
SENDER = "It may want a login, or a sender’s address that belongs to that login."
GREETING = "The server refuses our greeting, which is the host name in MKQ_URL."


def failure_for(error: Exception) -> Failure:
    """Of a reply it keeps only the numbers, as the words tend to repeat the address."""
    name = type(error).__name__
    match error:
        case NoAnswer() | requests.ReadTimeout():
            return Unconfirmed("No answer to the mail", SILENCE)
        case smtplib.SMTPRecipientsRefused():
            return _smtp_failure(*next(iter(error.recipients.values())))
        case smtplib.SMTPDataError():
            return _smtp_failure(error.smtp_code, error.smtp_error)
        case smtplib.SMTPResponseException():
            status, words = _read(error.smtp_code, error.smtp_error)
            return _over_quota(status, words) or Outage(f"{name} {status}", _advice_on_connecting(error))
        case AnymailRecipientsRefused():
            return Undeliverable("Address refused", "The provider will not send to that address.")
        case AnymailError() if error.response is not None:
            return _http_failure(error.response)
        case requests.RequestException():
            return Outage("No connection to the provider", "Check that this machine may reach it by HTTPS.")
        case OSError():
            return Outage(name, _advice_on_connecting(error))
        case UnicodeEncodeError():
            return Outage(name, "The user name and password can hold only ASCII characters.")
        case _:
            return Undeliverable("Unusable address or subject")


def _read(code: int, reply: bytes | str) -> tuple[str, str]:
    """The reply's numbers, and its words less any address, which might spell anything."""
    text = reply.decode("latin-1") if isinstance(reply, bytes) else reply
    detail = re.match(r"\d\.\d{1,3}\.\d{1,3}", text)
    words = " ".join(word for word in text.split() if "@" not in word)
    return f"{code} {detail[0]}" if detail else str(code), words


def _over_quota(status: str, words: str) -> Outage | None:
    if not OUR_QUOTA.search(f"{status} {words}"):
        return None
    is_for_long = status.startswith("5") or "daily" in words.lower()
    return Outage(f"Over quota: SMTP {status}", QUOTA, wait=AFTER_QUOTA if is_for_long else AFTER_THROTTLING)


def _smtp_failure(code: int, reply: bytes | str) -> Failure:
    status, words = _read(code, reply)
    what = f"SMTP {status}"
    if NO_SUCH_ADDRESS.fullmatch(status):
        return Undeliverable(what, "The server knows no such address.")
    if over_quota := _over_quota(status, words):
        return over_quota
    if code == CLOSING:
        return Outage(what, "The server is busy or shutting down.")
    if code == LOG_IN_FIRST:
        return Outage(what, SENDER)
    if re.search(r"\b(helo|ehlo)\b", words, re.IGNORECASE):
        return Outage(what, GREETING)
    return SendingRefused(what, SENDER if code >= 500 else "The server asks us to try later.")


def _http_failure(response: requests.Response) -> Failure:
    status, wait = response.status_code, retry_after(response.headers.get("Retry-After"))
    if status == HTTPStatus.TOO_MANY_REQUESTS:
        return Outage(f"Over quota: HTTP {status}", QUOTA, wait=wait or AFTER_THROTTLING)
    if status == HTTPStatus.PAYMENT_REQUIRED:
        return Outage(f"Over quota: HTTP {status}", QUOTA, wait=AFTER_QUOTA)
    if status >= HTTPStatus.INTERNAL_SERVER_ERROR:
        return Outage(f"HTTP {status}", "The provider is out of order.", wait=wait)
    advice = "Check the API key, and that the provider has verified the sender’s domain."
    is_the_accounts_fault = status in {HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN, HTTPStatus.NOT_FOUND}
    return (Outage if is_the_accounts_fault else SendingRefused)(f"HTTP {status}", advice)


def _advice_on_connecting(error: OSError) -> str:
    match error:
        case smtplib.SMTPAuthenticationError():
            return "Check the user name and password. Some providers need an app password."
        case smtplib.SMTPSenderRefused():
            return SENDER
        case smtplib.SMTPHeloError():
            return GREETING
        case ssl.SSLCertVerificationError():
            return "Use the name that is on the server’s certificate."
        case ssl.SSLError() | smtplib.SMTPNotSupportedError() | smtplib.SMTPServerDisconnected():
            return "Check the port: 587 is for smtp+tls://, 465 for smtp+ssl://, and 25 for smtp://."
        case _:
            return "Check the server’s name and port, and that this machine may reach it."
