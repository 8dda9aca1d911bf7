import numpy as np
from django import template
from django.template.loader import render_to_string
from django.utils.html import format_html
from django.utils.safestring import mark_safe

from contours.maths.geometry.drawing import svg
from contours.maths.geometry.looks import NO_LOOK, Look
from contours.own_look import look_of

register = template.Library()


@register.simple_tag
def contour(points: object, classes: str = "", label: str = "", look: Look = NO_LOOK) -> str:
    """A contour drawn into the page. Without a label it is decoration."""
    if not isinstance(points, np.ndarray):  # a chat partner who has withdrawn their consent
        return format_html('<span class="contour {}">{}</span>', classes, render_to_string("no_contour.svg"))
    role = format_html(' role="img" aria-label="{}"', label) if label else ""
    return format_html('<span class="contour {}"{}>{}</span>', classes, role, mark_safe(svg(points, look)))


register.filter("look", look_of)
