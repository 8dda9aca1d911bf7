from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from common.forms import posted
from members import pausing, profiles
from members.access import MemberRequest, member_required, newcomer_allowed
from members.ages import AGES_AROUND
from members.consent import Standing, consent_of
from members.forms import ProfileForm


@newcomer_allowed
def profile(request: MemberRequest) -> HttpResponse:
    member = request.user
    joining = not member.has_profile
    consents = consent_of(member) != Standing.NONE
    if joining and not consents:
        return redirect("consent")
    returning = consents and not member.seeks
    current = {name: getattr(member, name) for name in profiles.EDITABLE}
    form = ProfileForm(
        posted(request), initial=current | ({"age_min": None, "age_max": None} if joining else {})
    )
    if not consents:
        del form.fields["seeks"]
    if form.run(profiles.update_profile, member=member):
        if joining or returning:
            return redirect("home")
        messages.success(request, _("Your profile is saved."))
        return redirect("you")
    if form.is_bound:
        member.refresh_from_db()  # the page around the form shows what is stored, not what was refused
    context = {"form": form, "joining": joining, "ages_around": AGES_AROUND}
    return render(request, "members/profile.html", context)


@require_POST
@member_required
def pause(request: MemberRequest) -> HttpResponse:
    pausing.pause(member=request.user)
    return redirect("home")


@require_POST
@member_required
def resume(request: MemberRequest) -> HttpResponse:
    pausing.resume(member=request.user)
    if request.user.paused_by_admin:
        messages.info(request, _("You have no pause of your own now, but an admin’s still holds."))
    else:
        messages.success(request, _("Welcome back."))
    return redirect("home")


@login_required
def restricted(request: MemberRequest) -> HttpResponse:
    return redirect("home") if request.user.in_good_standing else render(request, "members/restricted.html")


@login_required
def no_community(request: MemberRequest) -> HttpResponse:
    if request.user.community_id or not request.user.in_good_standing:
        return redirect("home")
    return redirect("admin:index") if request.user.is_staff else render(request, "members/no_community.html")
