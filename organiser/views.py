from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path

from organiser.documents import Document, is_published
from organiser.site import site_settings


def show(request: HttpRequest, document: Document) -> HttpResponse:
    if not is_published(site_settings(), document):
        raise Http404
    return render(request, "organiser/document.html", {"shown": document})


# The privacy notice is part of a larger page, which is in `safety`.
urlpatterns = [
    path(f"{document}/", show, {"document": document}, name=document.value)
    for document in Document
    if document != Document.PRIVACY
]
