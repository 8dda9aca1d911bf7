"""A contour file that is sent in place of a photo."""

from contours.maths import contour_file
from contours.maths.vision.refusals import MAX_BYTES, Cause, PhotoRefused


def carried_by(data: bytes) -> contour_file.Carried | None:
    """None for what may be a photo."""
    if len(data) > MAX_BYTES:
        raise PhotoRefused(Cause.TOO_MANY_BYTES)
    try:
        carried = contour_file.read(data)
    except ValueError:
        raise PhotoRefused(Cause.DAMAGED_CONTOUR) from None
    if carried is None and b"<svg" in data[:1000]:
        raise PhotoRefused(Cause.NO_POINTS)
    if carried and not contour_file.is_plausible(carried.points):
        raise PhotoRefused(Cause.IMPLAUSIBLE)
    return carried
