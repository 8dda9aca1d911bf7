"""Complete portraits: a contour's face with ears, shoulders and the look that its owner chose."""

from contours.maths.geometry.looks.ink import VIEW_BOX
from contours.maths.geometry.looks.look import CARD_LOOKS, FACIAL_HAIR, GLASSES, HAIR, NO_LOOK, Look
from contours.maths.geometry.looks.picture import png, standalone_svg, svg

__all__ = [
    "CARD_LOOKS",
    "FACIAL_HAIR",
    "GLASSES",
    "HAIR",
    "NO_LOOK",
    "VIEW_BOX",
    "Look",
    "png",
    "standalone_svg",
    "svg",
]
