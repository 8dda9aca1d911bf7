"""A form of the admin that is sent twice is carried out once."""

import time
from functools import wraps
from typing import Any

from django.contrib import messages
from django.core.cache import cache
from django.http import HttpRequest, HttpResponseRedirect
from django.http.response import HttpResponseBase
from django.utils.crypto import salted_hmac

from common.views import View

UNDER_WAY = "under way"
SECONDS_TO_FINISH, SECONDS_REMEMBERED = 60, 600


def carried_out_once(view: View) -> View:
    """A repeat waits for the first request, then gets its redirect and messages, which the browser dropped.

    Django masks the CSRF token afresh for every page, so two posts are alike only if one page sent both.
    """

    @wraps(view)
    def guarded(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        if "csrfmiddlewaretoken" not in request.POST:
            return view(request, *args, **kwargs)
        sent = repr([request.user.pk, request.get_full_path(), request.POST.urlencode()])
        key = f"admin-form:{salted_hmac('admin-form', sent, algorithm='sha256').hexdigest()}"
        while not cache.add(key, UNDER_WAY, SECONDS_TO_FINISH):
            if (outcome := cache.get(key, UNDER_WAY)) != UNDER_WAY:
                return _repeat(request, *outcome)
            time.sleep(0.05)
        response = None
        try:
            response = view(request, *args, **kwargs)
        finally:
            if isinstance(response, HttpResponseRedirect):
                cache.set(key, (response.url, _waiting_messages(request)), SECONDS_REMEMBERED)
            else:
                cache.delete(key)  # a refusal or a question, which changed nothing
        return response

    return guarded


def _repeat(request: HttpRequest, url: str, said: list[tuple[int, str]]) -> HttpResponseRedirect:
    waiting = _waiting_messages(request)
    for level, text in said:
        if (level, text) not in waiting:
            messages.add_message(request, level, text)
    return HttpResponseRedirect(url)


def _waiting_messages(request: HttpRequest) -> list[tuple[int, str]]:
    storage: Any = messages.get_messages(request)
    waiting = [(message.level, message.message) for message in storage]
    storage.used = False
    return waiting
