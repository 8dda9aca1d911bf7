from django.contrib.sessions.base_session import AbstractBaseSession
from django.db import models

from members.models.member import Member


class Session(AbstractBaseSession):
    """Django's session, with its member in a column, so that erasure need not read them all."""

    member = models.ForeignKey(Member, models.CASCADE, null=True, related_name="+")

    @classmethod
    def get_session_store_class(cls) -> type:
        from members.sessions import SessionStore  # which imports this module

        return SessionStore
