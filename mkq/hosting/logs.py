"""Log lines that say what went wrong and where, and nothing about any member."""

import copy
import logging
import re
import traceback
from typing import Any

# Most errors may quote a value: a duplicate key, a name that would not parse. These quote code or servers.
# By name, as each library has its own OperationalError, and some of them are costly to import.
QUOTABLE = {
    "AttributeError",
    "ConnectionError",
    "ImportError",
    "ImproperlyConfigured",
    "InterfaceError",
    "NameError",
    "OperationalError",
    "TemplateDoesNotExist",
    "TemplateSyntaxError",
    "TimeLimitExceeded",
    "TimeoutError",
    "WorkerLostError",
}
ADDRESS = re.compile(r"(?<![\w.%+'-])[\w.%+'-]+(@|%40)[\w-]+(\.[\w-]+)+")
PUBLIC_ID = re.compile(r"\b[0-9a-f]{8}(-?[0-9a-f]{4}){3}-?[0-9a-f]{12}\b")


def outage_in_one_line(record: logging.LogRecord) -> bool:
    """The channel layer would log a traceback for every second that Redis is away."""
    error = record.exc_info[1] if record.exc_info else None
    if type(error).__name__ == "ConnectionError":
        record.msg, record.args, record.exc_info = "Sockets are waiting for Redis: %s", (error,), None
    return True


def describe(error: BaseException) -> str:
    name = f"{type(error).__module__}.{type(error).__qualname__}".removeprefix("builtins.")
    if QUOTABLE & {kind.__name__ for kind in type(error).__mro__}:
        return f"{name}: {error}"
    constraint = getattr(getattr(error, "diag", None), "constraint_name", None)
    return f"{name} on {constraint}" if constraint else name


class DiscreetFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        record = copy.copy(record)
        record.exc_text = None  # another handler may have left its own rendering here
        if isinstance(record.args, tuple):
            record.args = tuple(_discreet(argument, record) for argument in record.args)
        elif record.args and "exc" in record.args:
            # Celery's report of a failed task. The traceback below names the error.
            record.args = {**record.args, "exc": "see below"}
        return PUBLIC_ID.sub("[id]", ADDRESS.sub("[address]", super().format(record)))

    def formatException(self, exc_info: Any) -> str:  # noqa: N802
        error, chain = exc_info[1], []
        while error and error not in chain:
            chain.append(error)
            error = error.__cause__ or (None if error.__suppress_context__ else error.__context__)
        return "\nwhich led to\n".join(
            "".join(
                [
                    "Traceback (most recent call last):\n",
                    *traceback.format_tb(link.__traceback__),
                    describe(link),
                ]
            )
            for link in reversed(chain)
        )


def _discreet(argument: object, record: logging.LogRecord) -> object:
    if isinstance(argument, BaseException):
        return describe(argument)
    if hasattr(record, "request") and isinstance(argument, str) and argument.startswith("/"):
        # A path may hold a match's id or an unsubscribe token. Its pattern is as useful.
        found = getattr(record.request, "resolver_match", None)
        return f"/{found.route}" if found else "[path]"
    return argument
