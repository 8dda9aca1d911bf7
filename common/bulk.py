"""Inserts many rows that differ only in a few numbers, ten times as fast as `bulk_create`."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from django.db import connection, models

BATCH = 5_000


def insert_rows(model: type[models.Model], columns: Mapping[str, np.ndarray], **shared: Any) -> None:
    """`columns` hold each row's numbers or UUIDs. Other fields are `shared`, or take their default."""
    template, quote = model(**shared), connection.ops.quote_name
    fields = {field.name: field for field in model._meta.concrete_fields if not field.primary_key}
    varying = [fields.pop(name) for name in columns]
    fixed = [field for name, field in fields.items() if name in shared or not field.has_db_default()]
    constants = [field.get_db_prep_save(getattr(template, field.attname), connection) for field in fixed]
    names = ", ".join(quote(str(field.column)) for field in [*varying, *fixed])
    # Both databases call the columns of VALUES column1, column2 and so on.
    casts = [f"CAST(column{n} AS {field.cast_db_type(connection)})" for n, field in enumerate(varying, 1)]
    selected = ", ".join([*casts, *["%s"] * len(constants)])
    insert = f"INSERT INTO {quote(model._meta.db_table)} ({names}) SELECT {selected} FROM (VALUES "
    with connection.cursor() as cursor:
        for start in range(0, len(next(iter(columns.values()))), BATCH):
            literals = (_literals(column[start : start + BATCH]) for column in columns.values())
            rows = "), (".join(map(", ".join, zip(*literals, strict=True)))
            cursor.execute(f"{insert}({rows})) AS batch", constants)


def _literals(column: np.ndarray) -> list[str]:
    """Written into the statement, which is safe since no text can get here."""
    if np.issubdtype(column.dtype, np.number):
        return list(map(str, column.tolist()))
    return [f"'{value.int:032x}'" for value in column]
