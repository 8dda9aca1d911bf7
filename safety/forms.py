from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from common.forms import ActionForm
from common.long_text import LongTextField
from members.addresses import clean_address, hash_address
from safety.models import Decision, Report
from safety.moderation import USUAL_SUSPENSION_DAYS
from safety.never_match import LONGEST_PASTE
from safety.reports import LONGEST_NOTE


def long_text(label: Any, longest: int = LONGEST_NOTE, **options: Any) -> forms.CharField:
    return LongTextField(label=label, max_length=longest, **options)


class AddressesForm(ActionForm):
    text = long_text(
        _("Email addresses"),
        LONGEST_PASTE,
        help_text=_("One or many, in any layout. Paste from a mail or a spreadsheet if you like."),
    )
    text.widget.attrs = {"rows": 4, "autocapitalize": "none", "spellcheck": "false"}


class ReportForm(ActionForm):
    reason = forms.ChoiceField(
        label=_("What’s wrong?"), choices=Report.Reason.choices, widget=forms.RadioSelect
    )
    note = long_text(_("Tell us more"), required=False)
    block = forms.BooleanField(label=_("Block them too"), required=False, initial=True)


class EraseForm(ActionForm):
    password = forms.CharField(
        label=_("Your password"),
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "current-password"}),
    )


class DecisionForm(ActionForm):
    action = forms.ChoiceField(
        label=_("What happens"),
        widget=forms.RadioSelect,
        choices=[
            (Decision.Action.DISMISS, _("Dismiss")),
            (Decision.Action.WARN, _("Warn")),
            (Decision.Action.SUSPEND, _("Suspend")),
            (Decision.Action.BAN, _("Ban")),
            (Decision.Action.LIFT, _("Lift a suspension or ban")),
        ],
    )
    days = forms.IntegerField(
        label=_("Days, if you suspend"), min_value=1, max_value=365, initial=USUAL_SUSPENSION_DAYS
    )
    message = long_text(
        _("Message to the member"),
        required=False,
        help_text=_("A warning needs one, and a dismissal sends none. Don’t give away who reported them."),
    )
    note = long_text(_("Note for staff"), required=False)


class ReportDecisionForm(DecisionForm):
    decisions_seen = forms.IntegerField(widget=forms.HiddenInput)


class AddressDecisionForm(DecisionForm):
    address_hash = forms.CharField(label=_("Email address"), max_length=320)

    field_order = ["address_hash"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        action: Any = self.fields["action"]
        action.choices = [choice for choice in action.choices if choice[0] in Decision.TOLD]

    def clean_address_hash(self) -> str:
        self.cleaned_data["address"] = clean_address(self.cleaned_data["address_hash"])
        return hash_address(self.cleaned_data["address"])


class LiftForm(ActionForm):
    message = long_text(_("Message to the member"), required=False)
    note = long_text(_("Note for staff"), required=False)


class AdminEraseForm(ActionForm):
    note = long_text(
        _("Why"), help_text=_("This goes into the audit trail. Leave out their name and address.")
    )
