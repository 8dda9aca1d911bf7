"""The language in which a member reads pages, mail and pushes: the one they chose, else their browser's."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils import translation

from common.views import Handler
from members.models import Member


def choose_language(*, member: Member, language: str) -> None:
    """An empty `language` goes back to following the browser."""
    member.language = language
    member.save(update_fields=["language"])


def language_of(member: Member) -> str:
    """For what is written while the member is away."""
    return member.language or member.browser_language or settings.LANGUAGE_CODE


def member_language(get_response: Handler) -> Handler:
    """Comes after Django's LocaleMiddleware, which has gone by the cookie or the browser."""

    def respond(request: HttpRequest) -> HttpResponse:
        if isinstance(member := request.user, Member):
            if member.language:
                translation.activate(member.language)
            elif "Accept-Language" in request.headers and language_of(member) != request.LANGUAGE_CODE:
                member.browser_language = request.LANGUAGE_CODE
                Member.objects.filter(pk=member.pk).update(browser_language=member.browser_language)
        return get_response(request)

    return respond
