"""Moving an account to a new address. It keeps its community, and its old mailbox stays linked to it."""

from datetime import timedelta

from allauth.account.adapter import get_adapter
from allauth.account.models import EmailAddress
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone, translation
from django.utils.crypto import constant_time_compare
from django.utils.translation import gettext as _

from common.limits import limit
from members.addresses import clean_address, hash_address
from members.languages import language_of
from members.login.security_mail import CODE_LASTS, send_account_mail
from members.mailboxes import account_for, accounts_at, link_mailboxes, linked_to, mailboxes_of, naming
from members.models import Ban, Member, Move, Session
from members.models.communities import clean_invite_code as clean_code
from members.personal_data import halfway_sessions

MOST_TRIES = 3
MOST_MAILBOXES = 10


def ask_to_move(*, member: Member, email: str) -> None:
    """Mail a code there. Whether the address has an account shows only in that mail."""
    try:
        email = clean_address(email)
    except ValidationError as refusal:
        raise ValidationError({"email": refusal}) from None
    if email == member.email:
        raise ValidationError({"email": _("That is your address already.")})
    if len({*mailboxes_of(member), hash_address(email)}) > MOST_MAILBOXES:
        message = _("An account can have had %(most)s addresses. You can still go back to an earlier one.")
        raise ValidationError(message % {"most": MOST_MAILBOXES}, code="too_many_moves")
    limit(member, "move", times=5, per=timedelta(hours=1))
    # Asking again repeats the code, as the first mail may still be on its way.
    earlier = _waiting(member).filter(email=email).first()
    code = earlier.code if earlier else get_adapter().generate_login_code()
    fields = {"email": email, "code": code, "tries": 0, "deadline": timezone.now() + CODE_LASTS}
    Move.objects.update_or_create(member=member, defaults=fields)
    holder = account_for(email)
    if holder and holder != member:
        with translation.override(language_of(holder)):
            send_account_mail("move_taken", _("Your address has an account already"), to=holder.email)
    else:
        send_account_mail("move_code", _("Confirm your new address"), to=email, code=code)


def _waiting(member: Member) -> QuerySet[Move]:
    return Move.objects.filter(member=member, deadline__gt=timezone.now(), tries__lt=MOST_TRIES)


def confirm_move(*, member: Member, code: str) -> None:
    move = _waiting(member).first()
    # Counted before it is compared, so that guesses sent all at once get no more tries.
    if not (move and _waiting(member).update(tries=F("tries") + 1)):
        raise ValidationError(_("That code has run out. Ask for a new one."), code="code_ran_out")
    if not constant_time_compare(clean_code(code), clean_code(move.code)):
        raise ValidationError({"code": ValidationError(_("That isn’t the code."), code="incorrect_code")})
    _move(member, move.email)


def _move(member: Member, email: str) -> None:
    mailbox, old_email = hash_address(email), member.email
    # A reset that was begun from the old mailbox must not be finished from it.
    sessions = halfway_sessions(member)
    with transaction.atomic():
        member.lock()
        if not Move.objects.filter(member=member, email=email).delete()[0]:
            return  # a second tap
        member.refresh_from_db()
        _refuse_closed_mailbox(member, mailbox)
        Member.objects.filter(address_hash=mailbox, confirmed_at=None).delete()
        link_mailboxes([*mailboxes_of(member), mailbox, *linked_to([mailbox])])
        member.email, member.address_hash = email, mailbox
        member.save(update_fields=["email", "address_hash"])
        EmailAddress.objects.filter(user=member).delete()
        EmailAddress.objects.create(user=member, email=email, primary=True, verified=True)
        Session.objects.filter(pk__in=sessions).delete()
        send_account_mail("moved", _("Your account has moved to a new address"), to=old_email)


def _refuse_closed_mailbox(member: Member, mailbox: str) -> None:
    """Said only to whoever has typed the code, and so holds the mailbox."""
    others = accounts_at([mailbox]).exclude(pk=member.pk).order_by("pk").select_for_update(no_key=True)
    if any(other.confirmed_at for other in others):
        raise ValidationError(_("That mailbox belongs to another account here."), code="mailbox_taken")
    bans = Ban.objects.filter(naming(mailbox)).exclude(until__lte=timezone.now())
    if bans.exists() or not member.in_good_standing:
        message = _("An account can’t move to or from an address that is suspended or banned.")
        raise ValidationError(message, code="restricted")
