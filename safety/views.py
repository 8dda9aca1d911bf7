from collections.abc import Callable
from typing import Any
from uuid import UUID

from allauth.account.decorators import reauthentication_required
from django.contrib import messages
from django.contrib.auth import logout
from django.contrib.auth.decorators import login_required
from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from common.forms import ActionForm, posted
from members.access import MemberRequest, member_required
from members.sign_on.only_way import uses_password
from safety import blocks, never_match, retention
from safety.erasure import (
    erase_account_without_password,
    erase_bare_account,
    erase_own_account,
    is_bare_account,
)
from safety.export import export_file
from safety.forms import AddressesForm, EraseForm, ReportForm
from safety.moderation import decisions_about
from safety.past_matches import past_match_for, past_matches_for
from safety.reports import MOST_MESSAGES, report_match, reports_by
from safety.withdrawal import withdraw_consent


def _page(request: HttpRequest, template: str, **context: Any) -> HttpResponse:
    return render(request, f"safety/{template}.html", {"kept": retention, **context})


def privacy(request: HttpRequest) -> HttpResponse:
    return _page(request, "privacy")


@member_required
def never_match_list(request: MemberRequest) -> HttpResponse:
    member, form, added = request.user, AddressesForm(posted(request)), None
    if "remove" in request.POST:
        if form.run(never_match.unlist_addresses, member=member):
            said = ngettext(
                "%(count)s address is off your list.", "%(count)s addresses are off your list.", form.result
            )
            messages.success(
                request, said % {"count": form.result} if form.result else _("That wasn’t on your list.")
            )
            return redirect("never-match")
    elif form.run(never_match.list_addresses, member=member):
        # No redirect: the addresses would have to wait in the session, and they are never stored.
        added, form = form.result, AddressesForm()
    count = never_match.list_of(member).count()
    return _page(request, "never_match", form=form, added=added, count=count, most=never_match.LONGEST_LIST)


@require_POST
@member_required
def clear_never_match_list(request: MemberRequest) -> HttpResponse:
    never_match.clear_list(member=request.user)
    return redirect("never-match")


@member_required
def past_matches(request: MemberRequest) -> HttpResponse:
    sides = Paginator(past_matches_for(request.user), 20).get_page(request.GET.get("page"))
    return _page(request, "past_matches", sides=sides, reports=reports_by(request.user)[:20])


def _about_match(
    request: MemberRequest,
    public_id: UUID,
    template: str,
    form: ActionForm,
    action: Callable[..., Any],
    done: str,
) -> HttpResponse:
    side = past_match_for(request.user, public_id)
    if form.run(action, side=side):
        messages.success(request, done)
        return redirect("home")
    return _page(request, template, side=side, form=form, most_messages=MOST_MESSAGES)


@member_required
def unmatch(request: MemberRequest, public_id: UUID) -> HttpResponse:
    form = ActionForm(posted(request))
    return _about_match(request, public_id, "unmatch", form, blocks.unmatch, _("You’ve left that match."))


@member_required
def block(request: MemberRequest, public_id: UUID) -> HttpResponse:
    done = _("They’re blocked. You won’t meet them here again.")
    return _about_match(request, public_id, "block", ActionForm(posted(request)), blocks.block, done)


@member_required
def report(request: MemberRequest, public_id: UUID) -> HttpResponse:
    done = _("Thank you for telling us. A moderator will read your report.")
    return _about_match(request, public_id, "report", ReportForm(posted(request)), report_match, done)


# The rest is open to suspended and banned members too.


@login_required
def decisions(request: MemberRequest) -> HttpResponse:
    return _page(request, "decisions", decisions=decisions_about(request.user))


@login_required
def withdraw(request: MemberRequest) -> HttpResponse:
    if ActionForm(posted(request)).run(withdraw_consent, member=request.user):
        messages.success(request, _("Your consent is withdrawn, and what rested on it is deleted."))
        return redirect("inbox")
    return _page(request, "withdraw")


@login_required
def export(request: MemberRequest) -> HttpResponse:
    if request.method == "POST":
        try:
            return export_file(member=request.user)
        except ValidationError as error:
            messages.error(request, error.messages[0])
    return _page(request, "export")


def _erases_without_password(request: MemberRequest) -> bool:
    return request.method == "POST" and not uses_password(request.user)


@sensitive_post_parameters()
@login_required
@reauthentication_required(enabled=_erases_without_password)
def erase(request: MemberRequest) -> HttpResponse:
    by_password = uses_password(request.user)
    form = (EraseForm if by_password else ActionForm)(posted(request))
    if form.run(erase_own_account if by_password else erase_account_without_password, member=request.user):
        logout(request)
        messages.success(request, _("Your account is erased. Thank you for having been here."))
        return redirect("home")
    return _page(request, "erase", form=form)


@login_required
def under_18(request: MemberRequest) -> HttpResponse:
    """A birth date may be a slip, so it erases nobody. Only saying so here does."""
    if not is_bare_account(request.user):
        return redirect("erase")
    if request.method == "POST":
        erase_bare_account(member=request.user)
        logout(request)
        messages.success(request, _("Your account is erased. You’re welcome back once you’re 18."))
        return redirect("home")
    return _page(request, "under_18")
