from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from about.editing import MOST_INTERESTS, MOST_LANGUAGES, update_about
from about.forms import AboutForm
from about.models import LONGEST_ANSWER
from common.forms import posted
from members.access import MemberRequest, member_required


@member_required
def about(request: MemberRequest) -> HttpResponse:
    form = AboutForm(posted(request), member=request.user)
    if form.run(update_about, member=request.user):
        messages.success(request, _("Saved. It counts from your next round."))
        return redirect("home")
    limits = {"most_interests": MOST_INTERESTS, "most_languages": MOST_LANGUAGES, "longest": LONGEST_ANSWER}
    return render(request, "about/about.html", {"form": form} | limits)
