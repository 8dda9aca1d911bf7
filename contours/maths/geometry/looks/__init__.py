"""What a portrait has beside the face: ears, shoulders, and the look that its owner chose."""

from contours.maths.geometry.looks.look import CARD_LOOKS, FACIAL_HAIR, GLASSES, HAIR, NO_LOOK, Look

__all__ = ["CARD_LOOKS", "FACIAL_HAIR", "GLASSES", "HAIR", "NO_LOOK", "Look"]
