"""Who may join, and into which community."""

from django.contrib.auth.hashers import make_password
from django.contrib.sessions.backends.base import SessionBase
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.text import get_text_list
from django.utils.translation import gettext as _

from members.addresses import clean_address, hash_address
from members.mailboxes import accounts_at, mailboxes_of
from members.models import Ban, Community, Domain, Member
from members.models.communities import clean_invite_code


def community_admitting(*, email: str, invite_code: str = "") -> Community:
    """An invite code comes first, then the most specific domain, then the open community."""
    if invite_code:
        invited = Community.objects.filter(admission=Community.Admission.INVITE)
        if community := invited.filter(invite_code=clean_invite_code(invite_code)).first():
            return community
        message = _("We don’t know that invite code. Check it with whoever invited you.")
        raise ValidationError({"invite_code": ValidationError(message, code="unknown_invite")})

    labels = clean_address(email).rpartition("@")[2].split(".")
    names = {".".join(labels[start:]) for start in range(len(labels))}
    domains = Domain.objects.select_related("community").filter(
        community__admission=Community.Admission.DOMAIN
    )
    admitting = (domain for domain in domains.filter(name__in=names) if names.isdisjoint(domain.exclusions))
    if domain := max(admitting, key=lambda domain: len(domain.name), default=None):
        return domain.community
    if community := Community.objects.filter(admission=Community.Admission.OPEN).first():
        return community
    raise ValidationError({"email": ValidationError(_ways_in(domains), code="no_community")})


def _ways_in(domains: QuerySet[Domain]) -> str:
    sentences = [_("This address doesn’t belong to a community here.")]
    if taken := [domain.described for domain in domains.order_by("name")]:
        sentences.append(_("Use one at %(domains)s.") % {"domains": get_text_list(taken, _("or"))})
    if Community.objects.filter(admission=Community.Admission.INVITE).exists():
        sentences.append(_("With an invite code, any address will do."))
    else:
        sentences.append(_("If you have none, ask the people who run this site about an invite code."))
    return " ".join(sentences)


def admit(*, member: Member, community: Community) -> None:
    """A banned address signs up like any other, and learns of the ban only once it is confirmed."""
    member.community = community
    member.address_hash = hash_address(member.email)
    if ban := Ban.objects.filter(address_hash__in=mailboxes_of(member)).first():
        member.suspended_until = ban.until
        member.banned_at = None if ban.until else timezone.now()
    member.save()


def claim_account(*, session: SessionBase, member: Member, password: str, community: Community) -> None:
    """Sign up again with an address that was never confirmed.

    The new choices wait in the session until its code is typed. Changing the account any sooner would
    end the earlier sign-up, and so show whoever began it that the address was not a member's.
    """
    Member.objects.filter(pk=member.pk).update(joined_at=timezone.now())
    session["claim"] = [[member.email, member.password], make_password(password), community.pk]


@transaction.atomic
def confirm_account(*, session: SessionBase, member: Member) -> None:
    claimed, password, community_id = session.pop("claim", [None] * 3)
    if member.confirmed_at is None:
        _refuse_second_account(member)
        if claimed == [member.email, member.password]:  # and not reset since
            member.password, member.community_id = password, community_id
        member.confirmed_at = timezone.now()
        member.save(update_fields=["password", "community", "confirmed_at"])


def _refuse_second_account(member: Member) -> None:
    """Several spellings of one mailbox can be waiting for their codes. The first to type one joins."""
    accounts = accounts_at(mailboxes_of(member)).order_by("pk").select_for_update(no_key=True)
    if any(account.confirmed_at and account != member for account in accounts):
        message = _(
            "Your mailbox already has an account, under another spelling of this address or at one "
            "that it has moved to. Log in with that."
        )
        raise ValidationError(message, code="mailbox_taken")
