"""Choosing a language, before joining or after."""

from django import forms
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import url_has_allowed_host_and_scheme

from members.languages import choose_language
from members.models import Member

REMEMBERED_FOR = 365 * 24 * 60 * 60


class LanguageForm(forms.Form):
    language = forms.ChoiceField(choices=settings.LANGUAGES, required=False)


def language(request: HttpRequest) -> HttpResponse:
    member = request.user if isinstance(request.user, Member) else None
    form = LanguageForm(request.POST)
    if request.method != "POST" or not form.is_valid():
        chosen = request.COOKIES.get(settings.LANGUAGE_COOKIE_NAME, "")
        context = {"languages": settings.LANGUAGES, "chosen": (member and member.language) or chosen}
        return render(request, "members/language.html", context)
    chosen, back = form.cleaned_data["language"], request.GET.get("next", "")
    if member:
        choose_language(member=member, language=chosen)
    response = redirect(
        back if back.startswith("/") and url_has_allowed_host_and_scheme(back, None) else "home"
    )
    # The cookie serves the pages before login.
    if chosen:
        response.set_cookie(settings.LANGUAGE_COOKIE_NAME, chosen, max_age=REMEMBERED_FOR, samesite="Lax")
    else:
        response.delete_cookie(settings.LANGUAGE_COOKIE_NAME)
    return response
