"""Reading and changing the site's settings."""

from django.core.cache import caches
from django.db import transaction

from organiser.models import ConsentWording, SiteSettings

KEY = "site-settings"


def site_settings() -> SiteSettings:
    """Every page reads these, so each process keeps them for a few seconds. With no row, the defaults."""
    return caches["process"].get_or_set(KEY, stored_settings)  # type: ignore[return-value]


def stored_settings() -> SiteSettings:
    return SiteSettings.objects.first() or SiteSettings()


@transaction.atomic
def save_settings(*, settings: SiteSettings) -> None:
    """A change to anything that the consent page says makes a new wording, which members are asked about."""
    words = {"controller_name": settings.controller_name, "consent_note": settings.consent_note}
    current = settings.consent_wording or ConsentWording()
    if any(getattr(current, name).split() != text.split() for name, text in words.items()):
        settings.consent_wording = ConsentWording.objects.create(**words)
    settings.full_clean(validate_unique=False)
    settings.save(force_update=SiteSettings.objects.exists())
    _forget()
    transaction.on_commit(_forget)  # another thread may have read the old row meanwhile


def _forget() -> None:
    caches["process"].delete(KEY)
