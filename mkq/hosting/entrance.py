"""What a request passes before Django sees it. Each figure is for one web process."""

import asyncio
from typing import Any

from django.urls import reverse
from django.utils.translation import gettext_noop

from contours.photos import UPLOAD_LIMIT
from mkq.hosting.bodies import Application, Limit, Room, limit_bodies
from mkq.hosting.turns import take_turns

MB = 2**20
ACCOUNTS = ("/accounts/", "/api/v1/auth/")


def guarded(pages: Application) -> Application:
    photo_paths = [reverse("photo"), reverse("api:photos")]
    logo_path = reverse("admin:organiser_sitesettings_change", args=[1])
    # A lane each, so that a crowd that signs up or sends photos does not queue in front of those who read.
    accounts, photos, others = asyncio.Semaphore(3), asyncio.Semaphore(1), asyncio.Semaphore(5)
    sign_ons = asyncio.Semaphore(3)  # these wait for a provider, which may be slow

    def lane_of(scope: dict[str, Any]) -> asyncio.Semaphore:
        if scope["path"].startswith("/accounts/sso/"):
            return sign_ons
        if scope["method"] == "POST" and scope["path"] in photo_paths:
            return photos
        return accounts if scope["method"] == "POST" and scope["path"].startswith(ACCOUNTS) else others

    return limit_bodies(
        take_turns(pages, lane_of),
        default=Limit(MB, gettext_noop("This request is larger than 1 MB."), Room(32 * MB)),
        by_path=dict.fromkeys(photo_paths, Limit(*UPLOAD_LIMIT, Room(128 * MB), members_only=True))
        | {logo_path: Limit(16 * MB, gettext_noop("This request is larger than 16 MB."), Room(16 * MB))},
    )
