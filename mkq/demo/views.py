from django.contrib import messages
from django.contrib.auth import login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from members.access import obstacle_for
from members.models import Member
from mkq.demo import playing, seeding
from notifications.printed import recent


def guide(request: HttpRequest) -> HttpResponse:
    context = {"logins": seeding.LOGINS, "password": seeding.PASSWORD, "port": request.get_port()}
    return render(request, "demo/guide.html", context)


def mail(request: HttpRequest) -> HttpResponse:
    wanted = request.GET.get("to")
    mails = [message for message in list(recent) if wanted in {None, message.to[0]}]
    return render(request, "demo/mail.html", {"mails": mails})


@require_POST
def log_in(request: HttpRequest) -> HttpResponse:
    ready = Member.objects.filter(email__in=[ready.email for ready in seeding.LOGINS])
    login(request, get_object_or_404(ready, email=request.POST.get("email")))
    return redirect("home")


@require_POST
def run_round(request: HttpRequest) -> HttpResponse:
    dating = isinstance(request.user, Member) and obstacle_for(request.user) is None
    if not playing.skip_to_a_match(visitor=request.user if dating else None):  # type: ignore[arg-type]
        messages.info(request, _("A round has run."))
    return redirect("home")
