from typing import Any


def fields_of(row: object, *names: str) -> dict[str, Any]:
    return {name: getattr(row, name) for name in names}
