"""Where single sign-on is the only way in.

What a stranger is told depends on the address that they typed, and never on whether it has an account.
"""

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from members.models import Community, Member, SignOn
from members.sign_on.claims import speaks_for


def only_way_for(email: str) -> SignOn | None:
    sign_ons = SignOn.objects.filter(use=SignOn.Use.ONLY).select_related("community")
    return next((sign_on for sign_on in sign_ons if speaks_for(sign_on, email)), None)


def must_sign_on(member: Member) -> bool:
    """Admins need not, so that they can mend a broken provider. Nor need those whom it cannot know:
    a member who has moved to a personal address, or who joined as name+tag@.
    """
    if member.is_superuser or "+" in member.email:
        return False
    sign_on = only_way_for(member.email)
    return sign_on is not None and sign_on.pk == member.community_id


def uses_password(member: Member) -> bool:
    return member.has_usable_password() and not must_sign_on(member)


def check_takes_passwords(community: Community) -> None:
    if SignOn.objects.filter(community=community, use=SignOn.Use.ONLY).exists():
        raise ValidationError({"email": sign_on_instead(community)})


def sign_on_instead(community: Community | None) -> ValidationError:
    message = _("%(community)s has its own login. Choose “Continue with %(community)s” on the login page.")
    return ValidationError(message, code="sign_on_only", params={"community": community})
