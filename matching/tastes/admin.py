from typing import Any

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import URLPattern, path
from django.utils.translation import gettext_lazy as _

from common.admin import ReadOnlyAdmin
from matching.maths.taste_model import analysis, learning
from matching.models.tastes import Prior
from matching.tastes.crowd import newest_first

# What Zhou, Lu and Ding found in their field study, where they give it: R² and adjusted R².
FITS = {
    "non_outline": (_("The 14 non-outline features"), (0.40, 0.36)),
    "outline": (_("The 80 outline features"), (0.69, 0.51)),
    "all": (_("All 94"), (0.76, 0.57)),
    "brow": (_("The 14 and the brow’s outline"), None),
    "eye": (_("The 14 and the eye’s outline"), None),
    "nose": (_("The 14 and the nose’s outline"), (0.55, 0.45)),
    "mouth": (_("The 14 and the mouth’s outline"), (0.54, 0.46)),
    "face": (_("The 14 and the face’s outline"), (0.59, 0.52)),
}
FIELD_HISTOGRAM = [1339, 1977, 3102, 3522, 2136, 957, 278]


@admin.register(Prior)
class TasteAnalysisAdmin(ReadOnlyAdmin):
    """One page of totals. Ratings and tastes are not in the admin at all."""

    def get_urls(self) -> list[URLPattern]:
        return [path("", self.admin_site.admin_view(self.analysis_view), name="matching_prior_changelist")]

    def analysis_view(self, request: HttpRequest) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        prior = newest_first().only("analysis", "created_at").first()
        context: dict[str, Any] = {
            "title": _("Taste analysis"),
            "prior": prior,
            "fewest_raters": learning.FEWEST_RATERS,
            "ratings_of_a_card": analysis.RATINGS_OF_A_CARD,
            "fewest_checks": analysis.FEWEST_CHECKS,
        }
        if prior and (found := prior.analysis):
            total = sum(found["histogram"])
            context |= found | {
                "total": total,
                "tallest": max(found["histogram"]),
                "bars": [
                    (count, 100 * count / total, 100 * field / sum(FIELD_HISTOGRAM))
                    for count, field in zip(found["histogram"], FIELD_HISTOGRAM, strict=True)
                ],
                "fits": [(label, found["fits"][name], field) for name, (label, field) in FITS.items()],
            }
        return render(request, "taste/analysis.html", self.admin_site.each_context(request) | context)
