"""The privacy notice, terms, community rules and imprint: the organiser's own words, or else a draft."""

from django.db import models
from django.template.loader import render_to_string
from django.utils.translation import gettext_lazy as _

from organiser.models import SiteSettings


class Document(models.TextChoices):
    """Each is also the name of its page's URL."""

    PRIVACY = "privacy", _("Privacy")
    TERMS = "terms", _("Terms")
    RULES = "rules", _("Community rules")
    IMPRINT = "imprint", _("Imprint")


def draft_of(document: Document) -> str:
    """Markdown, in the reader's language."""
    return render_to_string(f"organiser/drafts/{document}.txt").strip()


def is_published(settings: SiteSettings, document: Document) -> bool:
    """The drafts speak for the controller, so none is shown until there is one."""
    return bool(settings.documents.get(document, settings.controller_name))


def text_of(settings: SiteSettings, document: Document) -> str:
    if not is_published(settings, document):
        return ""
    return settings.documents.get(document) or draft_of(document)
