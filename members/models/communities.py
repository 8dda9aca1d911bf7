import re
import secrets

from django.core.exceptions import ValidationError
from django.core.validators import validate_domain_name
from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from common.text import ink, validate_visible
from members.addresses import clean_domain

CODE_ALPHABET = "BCDFGHJKLMNPQRSTVWXZ"  # no vowels to spell words, no digits to mistake for letters


def new_invite_code() -> str:
    return "".join(secrets.choice(CODE_ALPHABET) for _ in range(10))


def clean_invite_code(typed: str) -> str:
    return "".join(filter(str.isalnum, ink(typed))).upper()


class Pool(models.Model):
    """Communities whose members may be paired with each other."""

    name = models.CharField(_("name"), max_length=100, unique=True, validators=[validate_visible])

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name


class Community(models.Model):
    class Admission(models.TextChoices):
        DOMAIN = "domain", _("By email domain")
        INVITE = "invite", _("By invite code")
        OPEN = "open", _("Open to any address")

    name = models.CharField(_("name"), max_length=100, unique=True, validators=[validate_visible])
    admission = models.CharField(_("admission"), max_length=6, choices=Admission, default=Admission.DOMAIN)
    invite_code = models.CharField(
        _("invite code"),
        max_length=40,
        unique=True,
        default=new_invite_code,
        help_text=_("Counts only when admission is by invite code. Change it to shut out the old one."),
    )
    pool = models.ForeignKey(
        Pool,
        models.PROTECT,
        related_name="communities",
        help_text=_("Members are paired with everybody in the same pool."),
    )

    class Meta:
        ordering = ["name"]
        verbose_name_plural = _("communities")
        constraints = [
            models.UniqueConstraint(
                fields=["admission"],
                condition=Q(admission="open"),
                name="one_open_community",
                violation_error_message=_("Only one community can be open to any address."),
            )
        ]

    def __str__(self) -> str:
        return self.name

    def clean(self) -> None:
        self.invite_code = clean_invite_code(self.invite_code)
        if len(self.invite_code) < 6:
            raise ValidationError({"invite_code": _("Use at least six letters or digits.")})


class Domain(models.Model):
    """An email domain that, with its subdomains, admits to a community."""

    community = models.ForeignKey(Community, models.CASCADE, related_name="domains")
    name = models.CharField(_("domain"), max_length=253, unique=True, help_text=_("Such as example.edu"))
    excluded = models.CharField(
        _("except these subdomains"),
        max_length=1_000,
        blank=True,
        help_text=_("Such as staff, alumni. Whoever has joined already stays."),
    )

    def __str__(self) -> str:
        return self.name

    def clean(self) -> None:
        self.name = _valid_domain(self.name)
        typed = re.findall(r"[^\s,;]+", self.excluded)
        self.excluded = ", ".join(dict.fromkeys(map(self._subdomain, typed)))

    def _subdomain(self, typed: str) -> str:
        """`staff`, `staff.` and `@staff.example.edu` all give `staff.example.edu`."""
        front = typed.lstrip("*@.").rstrip(".")
        whole = _valid_domain(front if "." in front else f"{front}.{self.name}")
        if not whole.endswith(f".{self.name}"):
            message = _("%(typed)s is not a subdomain of %(domain)s.")
            raise ValidationError({"excluded": message % {"typed": typed, "domain": self.name}})
        return whole

    @property
    def exclusions(self) -> list[str]:
        return self.excluded.split(", ") if self.excluded else []

    @property
    def described(self) -> str:
        if not self.excluded:
            return self.name
        return _("%(domain)s (but not %(excluded)s)") % {"domain": self.name, "excluded": self.excluded}


def _valid_domain(typed: str) -> str:
    name = typed.strip().removeprefix("*").strip("@.")
    validate_domain_name(name)
    return clean_domain(name)
