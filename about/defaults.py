"""The topics that a site starts with.

They are stored in English, and shown in the reader's language until an organiser rewords them. None asks
about origin, faith, politics or health.
"""

from typing import Any

from django.apps import apps as installed
from django.apps.registry import Apps
from django.utils import translation
from django.utils.translation import pgettext_lazy

INTERESTS = [
    pgettext_lazy("topic", "Reading"),
    pgettext_lazy("topic", "Films"),
    pgettext_lazy("topic", "Live music"),
    pgettext_lazy("topic", "Making music"),
    pgettext_lazy("topic", "Dancing"),
    pgettext_lazy("topic", "Theatre"),
    pgettext_lazy("topic", "Art and museums"),
    pgettext_lazy("topic", "Photography"),
    pgettext_lazy("topic", "Writing"),
    pgettext_lazy("topic", "Crafts"),
    pgettext_lazy("topic", "Cooking"),
    pgettext_lazy("topic", "Baking"),
    pgettext_lazy("topic", "Coffee"),
    pgettext_lazy("topic", "Eating out"),
    pgettext_lazy("topic", "Nights out"),
    pgettext_lazy("topic", "Comedy"),
    pgettext_lazy("topic", "Board games"),
    pgettext_lazy("topic", "Video games"),
    pgettext_lazy("topic", "Anime and comics"),
    pgettext_lazy("topic", "Podcasts"),
    pgettext_lazy("topic", "Hiking"),
    pgettext_lazy("topic", "Running"),
    pgettext_lazy("topic", "Cycling"),
    pgettext_lazy("topic", "Swimming"),
    pgettext_lazy("topic", "Climbing"),
    pgettext_lazy("topic", "The gym"),
    pgettext_lazy("topic", "Yoga"),
    pgettext_lazy("topic", "Team sports"),
    pgettext_lazy("topic", "Travel"),
    pgettext_lazy("topic", "Learning languages"),
    pgettext_lazy("topic", "Animals"),
    pgettext_lazy("topic", "Plants"),
    pgettext_lazy("topic", "Science"),
    pgettext_lazy("topic", "History"),
    pgettext_lazy("topic", "Technology"),
    pgettext_lazy("topic", "Volunteering"),
]
QUESTIONS = [
    (pgettext_lazy("topic", "Early mornings"), pgettext_lazy("topic", "Late nights")),
    (pgettext_lazy("topic", "A night in"), pgettext_lazy("topic", "A night out")),
    (pgettext_lazy("topic", "The mountains"), pgettext_lazy("topic", "The sea")),
    (pgettext_lazy("topic", "Making plans"), pgettext_lazy("topic", "Playing it by ear")),
    (pgettext_lazy("topic", "Cats"), pgettext_lazy("topic", "Dogs")),
    (pgettext_lazy("topic", "Sweet food"), pgettext_lazy("topic", "Savoury food")),
]
PROMPTS = [
    pgettext_lazy("topic", "My ideal Sunday"),
    pgettext_lazy("topic", "I could talk for hours about"),
    pgettext_lazy("topic", "A small thing that makes my day"),
    pgettext_lazy("topic", "The best thing I’ve learned lately"),
    pgettext_lazy("topic", "I’m oddly good at"),
    pgettext_lazy("topic", "A place I’d love to show you"),
    pgettext_lazy("topic", "The song I can’t stop playing"),
    pgettext_lazy("topic", "A first meeting I’d say yes to"),
    pgettext_lazy("topic", "Something I’d like to try"),
    pgettext_lazy("topic", "The dish I cook best"),
]


def create_default_topics(apps: Apps = installed, **kwargs: Any) -> None:
    """After a site's first `migrate`. Topics are never deleted, so a site with none has never had any."""
    try:
        topic = apps.get_model("about", "Topic")
    except LookupError:  # migrated to before this app
        return
    if not topic.objects.exists():
        with translation.override(None):
            topic.objects.bulk_create(
                [topic(kind="interest", text=str(text)) for text in INTERESTS]
                + [topic(kind="question", text=str(this), other=str(that)) for this, that in QUESTIONS]
                + [topic(kind="prompt", text=str(text)) for text in PROMPTS]
            )
