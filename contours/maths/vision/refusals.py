"""Why a photo gives no contour, and what to do about it. Light enough for the web process."""

from enum import StrEnum

from contours.maths.geometry.wording import gettext_noop

# 30 MB as any file manager counts them, be it in thousands or in 1,024s.
MAX_BYTES = 30 * 2**20
MAX_PIXELS = 120_000_000


class Refusal(StrEnum):
    UNREADABLE = "unreadable"
    TOO_LARGE = "too_large"
    NO_FACE = "no_face"
    SEVERAL_FACES = "several_faces"
    FACE_TOO_SMALL = "face_too_small"
    NOT_FRONTAL = "not_frontal"


class Cause(StrEnum):
    """A reason, told finely enough to give advice."""

    MISSING = "missing"
    EMPTY = "empty"
    NOT_AN_IMAGE = "not_an_image"
    CUT_OFF = "cut_off"
    TOO_MANY_BYTES = "too_many_bytes"
    TOO_MANY_PIXELS = "too_many_pixels"
    NO_FACE = "no_face"
    FACE_OUT_OF_FRAME = "face_out_of_frame"
    SEVERAL_FACES = "several_faces"
    FACE_TOO_SMALL = "face_too_small"
    TURNED = "turned"
    NODDING = "nodding"
    DAMAGED_CONTOUR = "damaged_contour"
    NO_POINTS = "no_points"
    IMPLAUSIBLE = "implausible"

    @property
    def reason(self) -> Refusal:
        return _ADVICE[self][0]

    @property
    def message(self) -> str:
        return _ADVICE[self][1]


_ADVICE = {
    Cause.MISSING: (
        Refusal.UNREADABLE,
        gettext_noop("We couldn’t open that file. Check that it exists and that you may read it."),
    ),
    Cause.EMPTY: (
        Refusal.UNREADABLE,
        gettext_noop("That file is empty. If the photo is in the cloud, download it first and try again."),
    ),
    Cause.NOT_AN_IMAGE: (
        Refusal.UNREADABLE,
        gettext_noop("That file isn’t a photo we can read. Choose a JPEG, HEIC, PNG, WebP or AVIF."),
    ),
    Cause.CUT_OFF: (
        Refusal.UNREADABLE,
        gettext_noop("That photo is cut off or damaged. Send it again, or choose another."),
    ),
    Cause.TOO_MANY_BYTES: (
        Refusal.TOO_LARGE,
        gettext_noop("That file is over 30 MB. Choose a smaller copy; a screenshot of it will do."),
    ),
    Cause.TOO_MANY_PIXELS: (
        Refusal.TOO_LARGE,
        gettext_noop("That photo has too many pixels (120 megapixels at most). Choose a smaller copy."),
    ),
    Cause.NO_FACE: (
        Refusal.NO_FACE,
        gettext_noop("We couldn’t find a face. Try a photo in good light, looking at the camera."),
    ),
    Cause.FACE_OUT_OF_FRAME: (
        Refusal.NO_FACE,
        gettext_noop("Part of your face is outside the picture. Try one that shows it from brows to chin."),
    ),
    Cause.SEVERAL_FACES: (
        Refusal.SEVERAL_FACES,
        gettext_noop("We can’t tell which face is yours. Crop the photo, or choose one of you alone."),
    ),
    Cause.FACE_TOO_SMALL: (
        Refusal.FACE_TOO_SMALL,
        gettext_noop("Your face is too small to trace. Move closer, or choose a larger copy of the photo."),
    ),
    Cause.TURNED: (
        Refusal.NOT_FRONTAL,
        gettext_noop("Your head is turned too far to the side. Try a photo that faces the camera."),
    ),
    Cause.NODDING: (
        Refusal.NOT_FRONTAL,
        gettext_noop(
            "That photo is taken from too far above or below. Hold the camera level with your eyes."
        ),
    ),
    Cause.DAMAGED_CONTOUR: (
        Refusal.UNREADABLE,
        gettext_noop("That contour file is damaged, or too new. Download it again, or use a photo."),
    ),
    Cause.NO_POINTS: (
        Refusal.UNREADABLE,
        gettext_noop("That drawing carries no contour. Download your contour again, or use a photo."),
    ),
    Cause.IMPLAUSIBLE: (
        Refusal.NO_FACE,
        gettext_noop("The points in that file don’t make a face. Send an unedited contour file, or a photo."),
    ),
}


class PhotoRefused(Exception):
    """The photo gives no contour. Carries nothing of the photo."""

    def __init__(self, cause: Cause) -> None:
        super().__init__(cause)
        self.cause = cause
        self.reason = cause.reason
        self.message = cause.message
