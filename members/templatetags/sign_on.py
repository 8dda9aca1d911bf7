from typing import Any

from django import template

from members.models import SignOn

register = template.Library()


@register.inclusion_tag("sign_on/buttons.html", takes_context=True)
def sign_on_buttons(context: template.Context) -> dict[str, Any]:
    offered = SignOn.objects.exclude(use=SignOn.Use.OFF).select_related("community").order_by("community")
    return {"sign_ons": offered, "redirect_field": context.get("redirect_field", "")}
