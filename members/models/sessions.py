"""Django's database sessions, with the member in a column, so that erasure need not read them all."""

from contextlib import suppress
from typing import Any

from django.contrib.auth import SESSION_KEY
from django.contrib.sessions.backends import db
from django.contrib.sessions.backends.base import UpdateError
from django.contrib.sessions.base_session import AbstractBaseSession
from django.db import models

from members.models.member import Member, utc_today

SAVED_ON = "saved_on"


class Session(AbstractBaseSession):
    member = models.ForeignKey(Member, models.CASCADE, null=True, related_name="+")

    @classmethod
    def get_session_store_class(cls) -> type["SessionStore"]:
        return SessionStore


class SessionStore(db.SessionStore):
    @classmethod
    def get_model_class(cls) -> type[Session]:
        return Session

    def create_model_instance(self, data: dict[str, Any]) -> Any:
        session: Any = super().create_model_instance(data | {SAVED_ON: utc_today().isoformat()})
        session.member_id = data.get(SESSION_KEY)
        return session

    def prolong(self) -> None:
        """A login runs from its last saving, so one a day keeps it for whoever keeps coming."""
        if SESSION_KEY in self and not self.modified and self.get(SAVED_ON) != utc_today().isoformat():
            with suppress(UpdateError):  # it has just been logged out
                self.save()
                self.modified = True  # which renews the cookie
