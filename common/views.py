from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase

View = Callable[..., HttpResponseBase]
Handler = Callable[[HttpRequest], HttpResponse]  # what a middleware wraps
