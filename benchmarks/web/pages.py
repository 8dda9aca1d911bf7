"""Every route that can be read, each with a viewer for whom it answers."""

import re
from collections.abc import Iterator

from benchmarks.web.visitor import Campus, Visitor

# Every other route has to answer 200, or the run fails.
NOT_READ = {
    "takes only a form's post": "answer pause resume keep-contour clear-never-match export account_email",
    "a step in the middle of a login, or of single sign-on": """
        account_email_verification_sent account_confirm_password_reset_code account_complete_password_reset
        account_request_reauthentication_code account_confirm_reauthentication_code mfa_authenticate
        mfa_login_webauthn sign-on openid_connect_callback saml_metadata saml_acs saml_finish_acs saml_sls
    """,
    "a file that is the same for everybody, which browsers keep": "accent logo app-icon link-preview",
    "leads straight to its one row": "admin:organiser_sitesettings_changelist",
    "for developers and monitors": "api:schema api:docs health-live health-ready",
}
# By default it is the member with the full inbox.
VIEWERS = {
    "admin": "api:pools api:schedule api:rounds api:round health-metrics",
    "stranger": "account_login account_signup",
    "newcomer": "under-18 no-community account_set_password",
    "banned": "restricted",
    "guarded": "mfa_remove_webauthn mfa_deactivate_totp mfa_view_recovery_codes mfa_generate_recovery_codes",
}
ADMIN_PAGES = ("admin:index", "admin:matching_round_dashboard")  # besides every list
ABOUT_A_CHAT = {"chat", "api:chat", "api:chat-messages", "unmatch", "met"}
SEARCHES = ["?q=member7", "?state=banned", "?state=paused", "?gender__exact=nonbinary"]


def pages(campus: Campus) -> Iterator[tuple[str, str, str]]:
    """The name, the viewer and the path of each."""
    member = Visitor(campus.site, campus.viewers["member"])
    left_out = " ".join(NOT_READ.values()).split()
    viewers = {name: viewer for viewer, names in VIEWERS.items() for name in names.split()}
    for name, pattern in campus.routes.items():
        if name in left_out:
            continue
        if name.startswith("admin:"):
            if name in ADMIN_PAGES or name.endswith("_changelist"):
                yield name, "admin", pattern
        else:
            yield name, viewers.get(name, "member"), _filled(pattern, name, campus)
    for query in SEARCHES:
        yield f"admin:members{query}", "admin", campus.routes["admin:members_member_changelist"] + query
    for page in ("match", "api:match"):
        yield f"{page}, mutual", "member", _filled(campus.routes[page], "chat", campus)
    yield "home, no match", "unmatched", "/"
    yield "home, logged out", "stranger", "/"
    for match in campus.hand:  # a card that lies face down draws no face
        member.get(f"/matches/{match}/").raise_for_status()


def _filled(pattern: str, name: str, campus: Campus) -> str:
    values = {
        "public_id": campus.job
        if "photo" in name
        else campus.chat
        if name in ABOUT_A_CHAT
        else campus.hand[0],
        "pool_id": campus.pool,
        "pk": campus.passkey if "mfa" in name else campus.round,
        "token": campus.unsubscribe,
    }
    return re.sub(r"<(?:\w+:)?(\w+)>", lambda found: str(values[found[1]]), pattern)
