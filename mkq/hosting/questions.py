"""Answers for `mkq setup`: from a flag, else from the keyboard, else the default."""

import getpass
import os
import sys
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from django.core.exceptions import ValidationError
from django.core.management import CommandError
from django.core.management.base import OutputWrapper

T = TypeVar("T")

# Variables rather than flags, which other users of the machine could read.
ADMIN_PASSWORD, MAIL_PASSWORD = SECRETS = "MKQ_ADMIN_PASSWORD", "MKQ_MAIL_PASSWORD"


class Questions:
    def __init__(self, options: Mapping[str, Any], *, stderr: OutputWrapper) -> None:
        self.given = {f"--{name.replace('_', '-')}": value for name, value in options.items()}
        self.given |= {name: os.environ.get(name) for name in SECRETS}
        self.may_ask, self.stderr = not options["no_input"], stderr

    def has(self, *sources: str) -> bool:
        return any(self.given[source] for source in sources)

    def needed(self, source: str, question: str, clean: Callable[[str], T], default: str = "") -> T:
        while (answer := self.optional(source, question, clean, default)) is None:
            self.object(source, "This is needed.")
        return answer

    def optional(self, source: str, question: str, clean: Callable[[str], T], default: str = "") -> T | None:
        while True:
            typed = self.given[source] or (self._ask(source, question, default) if self.may_ask else "")
            if not (typed.strip() or default):
                return None
            try:
                return clean((typed if source in SECRETS else typed.strip()) or default)
            except ValidationError as error:
                self.object(source, " ".join(error.messages))

    def object(self, source: str, problem: str) -> None:
        """Returns only if somebody is there to answer again."""
        if self.has(source) or not self.may_ask:
            raise CommandError(f"{source}: {problem} Nothing was created.")
        self.stderr.write(problem)

    def _ask(self, source: str, question: str, default: str) -> str:
        prompt = f"{question} [{default}]: " if default else f"{question}: "
        try:
            if not (source in SECRETS and sys.stdin.isatty()):
                return input(prompt)
            # A slip in the mail password shows in the test mail. One in the admin's would lock them out.
            while (typed := getpass.getpass(prompt)) and source == ADMIN_PASSWORD:
                if typed == getpass.getpass("The same again: "):
                    break
                self.stderr.write("Those two differ.")
            return typed
        except EOFError:
            self.may_ask = False
            return ""
        except KeyboardInterrupt:
            raise CommandError("Stopped. Nothing was created.") from None
