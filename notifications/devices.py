"""Browsers that have asked for pushes, and the key by which they know this site."""

import re
from base64 import urlsafe_b64decode, urlsafe_b64encode
from datetime import timedelta

from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from common.limits import limit
from members.models import Member
from notifications.models import Device

# The worker posts to whatever address a member registers, so it has to be one of these.
PUSH_SERVICES = re.compile(
    r"""https://(
        fcm\.googleapis\.com | jmt17\.google\.com
        | [a-z0-9-]+\.push\.services\.mozilla\.com
        | [a-z0-9-]+\.push\.apple\.com
        | [a-z0-9-]+\.notify\.windows\.com
    )/[!-~]*""",
    re.VERBOSE,
)
MOST_DEVICES = 10


def site_key() -> ec.EllipticCurvePrivateKey:
    """The VAPID key (RFC 8292). Derived from the secret key, it needs no set-up and no backup of its own."""
    secret = salted_hmac("notifications.vapid", "", algorithm="sha256").digest()
    return ec.derive_private_key(int.from_bytes(secret) // 2 + 1, ec.SECP256R1())  # halved to fit the curve


def public_key() -> str:
    point = site_key().public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
    return urlsafe_b64encode(point).decode().rstrip("=")


def add_device(*, member: Member, session_key: str, endpoint: str, p256dh: str, auth: str) -> None:
    """Push to this browser for as long as the login lasts."""
    if not PUSH_SERVICES.fullmatch(endpoint):
        raise ValidationError(
            _("We don’t know this browser’s push service. Email still works."), code="unknown_service"
        )
    if not _keys_are_usable(p256dh, auth):
        raise ValidationError(_("The subscription’s keys are not valid."), code="invalid")
    limit(member, "device", times=60, per=timedelta(hours=1))
    with transaction.atomic():
        member.lock()
        Device.objects.filter(session=session_key).exclude(endpoint=endpoint).delete()
        details = {"member": member, "session_id": session_key, "p256dh": p256dh, "auth": auth}
        Device.objects.update_or_create(endpoint=endpoint, defaults=details)
        Device.objects.filter(pk__in=member.devices.order_by("-pk")[MOST_DEVICES:]).delete()


def remove_device(*, session_key: str) -> None:
    Device.objects.filter(session=session_key).delete()


def _keys_are_usable(p256dh: str, auth: str) -> bool:
    try:
        point, secret = (urlsafe_b64decode(key + "==") for key in (p256dh, auth))
        ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), point)
    except ValueError:
        return False
    return (len(point), len(secret)) == (65, 16)
