"""What the demo's members say about themselves."""

import numpy as np

from about.choices import LookingFor
from about.editing import topics_for, update_about
from about.models import Topic
from members.models import Member

ANSWERS = {
    "My ideal Sunday": ["Pancakes, a long walk, and no alarm.", "A flea market, then soup and a bad film."],
    "I could talk for hours about": [
        "Why octopuses are the best animal.",
        "Maps that turned out to be wrong.",
    ],
    "A small thing that makes my day": ["The window seat on the bus.", "A dog that carries its own lead."],
    "I’m oddly good at": ["Guessing the time without a clock.", "Folding fitted sheets."],
    "The dish I cook best": ["Lentil dal, with far too much garlic.", "Anything that goes on toast."],
}
WISHES = [[LookingFor.ANY], [LookingFor.RELATIONSHIP], [LookingFor.RELATIONSHIP, LookingFor.FRIENDS]]


def give_interests(members: list[Member], rng: np.random.Generator) -> None:
    """Their wishes and languages all overlap, so that any two of them may meet."""
    topics = topics_for(members[0])
    prompts = [topic for topic in topics[Topic.Kind.PROMPT].values() if topic.text in ANSWERS]
    for member in members:
        update_about(
            member=member,
            looking_for=WISHES[rng.integers(len(WISHES))],
            languages=["en", str(rng.choice(["de", "fr", "es"]))],
            interests=rng.permutation(list(topics[Topic.Kind.INTEREST]))[:9].tolist(),
            questions=[
                {"question": pk, "option": int(rng.integers(2))} for pk in topics[Topic.Kind.QUESTION]
            ],
            prompts=[
                {"prompt": prompts[at].pk, "text": str(rng.choice(ANSWERS[prompts[at].text]))}
                for at in rng.permutation(len(prompts))[:2]
            ],
        )
