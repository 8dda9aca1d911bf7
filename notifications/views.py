from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.csrf import csrf_exempt

from members.access import MemberRequest, member_required
from notifications import devices, preferences
from notifications.models import Channel, Notice


@member_required
def notification_settings(request: MemberRequest) -> HttpResponse:
    if request.method == "POST":
        ticked = {
            kind.value: {way: way in request.POST.getlist(kind) for way in Channel.values}
            for kind in preferences.OPTIONAL
        }
        preferences.set_preferences(member=request.user, changes=ticked)
        messages.success(request, _("Saved."))
        return redirect("notification-settings")
    rows = [(Notice.Kind(kind), ways) for kind, ways in preferences.preferences_of(request.user).items()]
    context = {"rows": rows, "public_key": devices.public_key()}
    return render(request, "notifications/settings.html", context)


@csrf_exempt  # a mail provider posts here (RFC 8058), and the signed link is the proof
def unsubscribe(request: HttpRequest, token: str) -> HttpResponse:
    """Opening the link changes nothing, since virus scanners open every link in a mail."""
    member, kind = preferences.subscription_for(token)
    done, everything = request.method == "POST", "everything" in request.POST
    if done and member:
        preferences.unsubscribe(member=member, kinds=preferences.OPTIONAL if everything else [kind])
    context = {"kind": kind.label, "done": done, "everything": everything}
    return render(request, "notifications/unsubscribe.html", context)
