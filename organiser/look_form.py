"""The part of the settings' form that gives the site its own look."""

from django import forms
from django.utils.translation import gettext_lazy as _

from common.text import visible
from organiser.logo import read_logo


class LookForm(forms.ModelForm):
    accent = forms.CharField(
        label=_("Accent colour"),
        required=False,
        help_text=_("Such as #1d4f91. It is made darker or lighter where text in it would be hard to read."),
    )
    logo = forms.FileField(
        label=_("Logo"),
        required=False,
        widget=forms.FileInput({"accept": "image/png,image/jpeg,image/webp,image/gif"}),
        help_text=_("A PNG, JPEG, WebP or GIF of up to 5 MB. It is always shown on a light background."),
    )
    remove_logo = forms.BooleanField(label=_("Remove the logo"), required=False)

    def clean_name(self) -> str:
        return " ".join(self.cleaned_data["name"].split())  # it goes into a mail's header

    def clean_tagline(self) -> str:
        return " ".join(self.cleaned_data["tagline"].split())

    def clean_accent(self) -> str:
        digits = visible(self.cleaned_data["accent"]).strip("#; ").lower()
        return digits and "#" + ("".join(2 * digit for digit in digits) if len(digits) == 3 else digits)

    def clean_logo(self) -> bytes:
        upload = self.cleaned_data["logo"]
        return read_logo(upload) if upload else b""
