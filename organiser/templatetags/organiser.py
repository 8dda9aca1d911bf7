from django import template
from django.utils.safestring import SafeString, mark_safe
from markdown_it import MarkdownIt

from organiser.documents import Document, is_published, text_of
from organiser.models import SiteSettings
from organiser.site import site_settings

register = template.Library()
register.simple_tag(site_settings)  # for mail, which is written without a request

# HTML stays text, and the library refuses links that would run a script. An image would load from elsewhere.
_markdown = MarkdownIt("commonmark", {"html": False, "breaks": True}).disable("image")


@register.filter
def markdown(text: str) -> SafeString:
    tokens = _markdown.parse(text)
    for token in tokens:
        if token.tag == "h1":  # the page has its own
            token.tag = "h2"
    return mark_safe(_markdown.renderer.render(tokens, _markdown.options, {}))


@register.filter
def published(settings: SiteSettings) -> list[Document]:
    """The privacy page is always there: the site's own part of it needs no organiser."""
    return [each for each in Document if each == Document.PRIVACY or is_published(settings, each)]


@register.filter
def document(settings: SiteSettings, name: str) -> SafeString:
    return markdown(text_of(settings, Document(name)))
