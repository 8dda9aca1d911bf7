"""Every route, who may use it, and a small world in which to try it."""

import json
import re
import uuid
from contextlib import contextmanager
from dataclasses import dataclass
from urllib.parse import urlencode

from allauth.mfa.models import Authenticator
from django.apps import apps
from django.conf import settings
from django.core.cache import cache
from django.db import transaction
from django.test import Client
from django.urls import URLResolver, get_resolver
from django.utils import timezone

from contours.decks import current_decks
from contours.maths.geometry.layout import pack
from contours.models import PhotoJob
from notifications.preferences import unsubscribe_url

# URLs name the owner's photo, and the viewer's match with the owner, or failing that the partner's.
OWNER, PARTNER, BLOCKED, OUTSIDER = "owner", "partner", "blocked partner", "outsider"
ANONYMOUS, BANNED, OPERATOR, MODERATOR = "anonymous", "banned member", "operator", "moderator"
DATING, STAFF = {OWNER, PARTNER, BLOCKED, OUTSIDER}, {OPERATOR, MODERATOR}
VIEWERS = {ANONYMOUS, BANNED, *DATING, *STAFF}


@dataclass(frozen=True)
class Rule:
    """Whoever is in neither set is turned away: to log in, or with a 403."""

    admits: set
    not_found: frozenset | set = frozenset()


PUBLIC = None  # open to all, and still searched for what the viewer must not see
ACCOUNT = Rule(VIEWERS - {ANONYMOUS})
MEMBERS = Rule(DATING)
THE_OWNERS = Rule({OWNER}, not_found=DATING - {OWNER})
THEIR_MATCH = Rule({OWNER, PARTNER, BLOCKED}, not_found={OUTSIDER})
OPERATORS, MODERATORS, ALL_STAFF, ADMINS_ONLY = Rule({OPERATOR}), Rule({MODERATOR}), Rule(STAFF), Rule(set())

# By URL name. A name covers the page and, if there is one, the API's route of the same name.
TABLE = [
    (PUBLIC, "home privacy offline manifest service-worker unsubscribe schema docs"),
    (PUBLIC, "terms rules imprint language"),
    (PUBLIC, "accent logo app-icon link-preview poster"),
    (PUBLIC, "current-login health-live health-ready account_email"),
    (PUBLIC, "account_signup account_email_verification_sent account_login account_logout"),
    (PUBLIC, "account_reset_password account_confirm_password_reset_code account_complete_password_reset"),
    (PUBLIC, "account_password_reset_completed mfa_authenticate mfa_login_webauthn admin:login"),
    (
        PUBLIC,
        "auth-signup auth-email-verify auth-email-verify-resend auth-login auth-login-code auth-session",
    ),
    (PUBLIC, "auth-password-request auth-password-reset"),
    (PUBLIC, "sign-on openid_connect_callback saml_metadata saml_acs saml_finish_acs saml_sls"),
    (ACCOUNT, "account_set_password account_request_reauthentication_code"),
    (ACCOUNT, "account_confirm_reauthentication_code"),
    (ACCOUNT, "account_reauthenticate account_change_password auth-password-change restricted"),
    (ACCOUNT, "mfa_index mfa_add_webauthn mfa_remove_webauthn mfa_activate_totp mfa_deactivate_totp"),
    (ACCOUNT, "mfa_view_recovery_codes mfa_generate_recovery_codes decisions export withdraw erase under-18"),
    (Rule(ACCOUNT.admits - STAFF), "no-community"),
    (MEMBERS, "you me profile pause resume notification-settings push chat-settings"),
    (
        MEMBERS,
        "photo photos contour contour-svg contour-png contour-picture",
    ),
    (MEMBERS, "look look-preview own-card"),
    (MEMBERS, "rate cards rating your-type taste next-round matches inbox chats unread"),
    (MEMBERS, "consent move confirm-move"),
    (MEMBERS, "never-match clear-never-match unlist past-matches reports"),
    (MEMBERS, "share story"),
    (MEMBERS, "about topics"),
    (THE_OWNERS, "photo-job keep-contour"),
    (THEIR_MATCH, "match answer met unmatch block report chat chat-messages chat-read chat-contact"),
    (OPERATORS, "pools schedule rounds round"),
    (ALL_STAFF, "health-metrics"),
]
RULES = {name: rule for rule, names in TABLE for name in names.split()}
# By the start of the URL name. A role need not be let into every page of its section.
ADMIN_SECTIONS = [
    (OPERATORS, "members_pool_ matching_schedule_ matching_round_ matching_prior_ notifications_notice_"),
    (OPERATORS, "about_topic_ launch_announcement_"),
    (MODERATORS, "safety_report_ safety_decision_"),
    (ADMINS_ONLY, "members_community_ members_signon_ members_member_ organiser_"),
    # Unnamed routes only redirect.
    (ALL_STAFF, "index app_list logout password_change autocomplete jsi18n view_on_site unnamed"),
]

# Sent with every write, so that one that is let in goes through.
FIELDS = {
    "answer": "no",
    "met": "yes",
    "reason": "other",
    "id": str(uuid.uuid4()),
    "text": "Hello",
    "number": 1,
    "current_password": "a guess",
    "new_password": "another sheet of paper",
}


@dataclass(frozen=True)
class Route:
    name: str
    pattern: str
    methods: list

    @property
    def is_admin(self):
        return self.name.startswith("admin:") and self.name not in RULES

    @property
    def rule(self):
        """Raises KeyError if none is stated."""
        if not self.is_admin:
            return RULES[self.name.removeprefix("api:")]
        for rule, starts in ADMIN_SECTIONS:
            if self.name.removeprefix("admin:").startswith(tuple(starts.split())):
                return rule
        raise KeyError(self.name)

    def url(self, *, owner, match):
        if self.name == "unsubscribe":
            return unsubscribe_url(owner, "match")

        def value(name):
            if name == "object_id" and (section := re.match(r"admin/(\w\w+)/(\w+)/", self.pattern)):
                return apps.get_model(*section.groups()).objects.values_list("pk", flat=True).first() or 1
            if name == "public_id":
                return (owner.photo_job if "photo" in self.pattern else match).public_id
            if name == "pk":
                return Authenticator.objects.get(user=owner).pk if "mfa" in self.name else match.round_id
            if name == "card":
                return current_decks()["man"].cards.values_list("public_id", flat=True)[0]
            return {"pool_id": owner.community.pool_id, "app_label": "members", "colour": "1d4f91"}.get(
                name, 1
            )

        path = re.sub(r"\(\?P(<\w+>)[^)]*\)|[\^$]", r"\1", self.pattern)
        return "/" + re.sub(r"<(?:\w+:)?(\w+)>", lambda found: str(value(found[1])), path)


def every_route(patterns=None, start="", namespace=""):
    for entry in get_resolver().url_patterns if patterns is None else patterns:
        pattern = start + str(entry.pattern)
        if isinstance(entry, URLResolver):
            inner = f"{entry.namespace}:" if entry.namespace else namespace
            yield from every_route(entry.url_patterns, pattern, inner)
        else:
            view = getattr(entry.callback, "cls", None)
            methods = ["get", "post", "put", "patch", "delete"]
            offered = [method for method in methods if hasattr(view, method)] if view else methods[:2]
            yield Route(namespace + (entry.name or "unnamed"), pattern, offered)


def pages_of(member, match):
    """Every URL that a member can fetch, but for those that are the same for everybody."""
    routes = (route for route in every_route() if "get" in route.methods)
    own = (route for route in routes if route.name == "home" or (route.rule and OWNER in route.rule.admits))
    return [route.url(owner=member, match=match) for route in own]


def give_belongings(owner):
    """What the routes with an id of the owner's need to exist."""
    packed = pack(owner.contour.points)
    PhotoJob.objects.create(
        member=owner, state="traced", packed=packed, pipeline_version=1, deadline=timezone.now()
    )
    Authenticator.objects.create(user=owner, type="recovery_codes", data={"seed": "00", "used_mask": 0})


@contextmanager
def undone():
    """Take back whatever the block does."""
    with transaction.atomic():
        yield
        transaction.set_rollback(True)
    cache.clear()


class Visitor:
    """One login, which every request starts from afresh: by cookie for pages and by token for the API."""

    def __init__(self, member):
        self.client, self.key = Client(), ""
        if member:
            self.client.force_login(member)
            self.key = self.client.session.session_key

    def ask(self, method, url):
        self.client.cookies.clear()
        fields = {} if method == "get" else FIELDS
        if url.startswith("/api/"):
            token = {"X-Session-Token": self.key} if self.key else {}
            return self.client.generic(method, url, json.dumps(fields), "application/json", headers=token)
        self.client.cookies[settings.SESSION_COOKIE_NAME] = self.key
        return self.client.generic(method, url, urlencode(fields), "application/x-www-form-urlencoded")
