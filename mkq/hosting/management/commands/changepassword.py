from typing import Any

from django.contrib.auth.management.commands import changepassword

from members.login.security_mail import tell_owner
from members.models import Member


class Command(changepassword.Command):
    help = "Change an account's password, and mail its owner."

    def handle(self, *args: Any, **options: Any) -> str:
        email = options["username"] = (options["username"] or "").strip().lower()
        done = super().handle(*args, **options)
        tell_owner(Member.objects.get(email=email), "password_changed")
        return str(done)
