from django import template
from django.templatetags.static import static
from django.urls import reverse
from django.utils.html import format_html

register = template.Library()


@register.simple_tag
def icon(name: str) -> str:
    return format_html(
        '<svg class="icon" aria-hidden="true"><use href="{}#{}"/></svg>', static("icons.svg"), name
    )


@register.simple_tag(takes_context=True)
def tab(context: template.RequestContext, name: str) -> str:
    """A link's attributes. A tab is current on its own page and on those below it."""
    url, path = reverse(name), context.request.path
    current = path == url or (url != "/" and path.startswith(url))
    return format_html('href="{}" aria-current="page"' if current else 'href="{}"', url)
