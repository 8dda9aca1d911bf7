"""Which account a provider's word opens."""

from allauth.account.adapter import get_adapter
from django.conf import settings
from django.db import transaction
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from members.joining import admit
from members.mailboxes import account_for
from members.models import Identity, Member, SignOn
from members.sign_on.claims import Claims, check_required_claim, subject_of, vouched_addresses
from members.sign_on.refusals import SignOnRefused


def member_for(*, sign_on: SignOn, claims: Claims) -> Member:
    """The account that this person opened before, or the one at their address, or a new one."""
    subject = f"{sign_on.pk} {sign_on.provider} {subject_of(sign_on, claims)}"
    subject_hash = salted_hmac("subject", subject, settings.ADDRESS_KEY, algorithm="sha256").hexdigest()
    check_required_claim(sign_on, claims)
    known = Member.objects.filter(identity__subject_hash=subject_hash)
    if not (member := known.first()):
        addresses = vouched_addresses(sign_on, claims)
        with transaction.atomic():
            SignOn.objects.select_for_update().get(pk=sign_on.pk)  # two tabs make one account
            if not (member := known.first()):
                member = _account_at(sign_on, addresses) or _new_account(sign_on, addresses[0])
                untie(member=member)  # from the community's earlier provider
                Identity.objects.create(member=member, provider=sign_on.provider, subject_hash=subject_hash)
    if member.community_id != sign_on.pk:
        raise SignOnRefused("other_account")
    return member


def untie(*, member: Member) -> bool:
    """The next login for which the provider vouches for their address then gets the account."""
    return bool(Identity.objects.filter(member=member).delete()[0])


def _account_at(sign_on: SignOn, addresses: list[str]) -> Member | None:
    accounts = [account for address in addresses if (account := account_for(address))]
    if not accounts:
        return None
    # Only the very address counts: at some domains, name+1@ is another person than name@.
    member = next((a for a in accounts if a.email in addresses and a.community_id == sign_on.pk), None)
    if not member:
        raise SignOnRefused("other_account")
    if Identity.objects.filter(member=member, provider=sign_on.provider).exists():
        cause = _("An address came with a new identifier. It may have been handed on to somebody else.")
        raise SignOnRefused("other_identity", cause)
    get_adapter().send_notification_mail("sign_on_tied", member)
    return member


def _new_account(sign_on: SignOn, email: str) -> Member:
    """Logging in confirms it, as it does any other."""
    # Anybody may have begun a sign-up with this address, and chosen its password.
    Member.objects.filter(email=email, confirmed_at=None).delete()
    member = Member(email=email)
    member.set_unusable_password()
    admit(member=member, community=sign_on.community)
    member.emailaddress_set.create(email=email, primary=True, verified=True)  # type: ignore[attr-defined]
    return member
