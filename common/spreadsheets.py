import codecs
import csv
from collections.abc import Iterable

from django.http import HttpResponse
from django.utils.http import content_disposition_header

FORMULA_STARTS = ("=", "+", "-", "@")


def csv_response(name: str, rows: Iterable[Iterable[object]]) -> HttpResponse:
    response = HttpResponse(codecs.BOM_UTF8, content_type="text/csv; charset=utf-8")  # Excel needs the mark
    response["Content-Disposition"] = content_disposition_header(True, f"{name}.csv") or ""
    csv.writer(response).writerows(map(_inert, row) for row in rows)
    return response


def _inert(cell: object) -> object:
    """A spreadsheet runs text that looks like a formula, and in some countries splits at a semicolon."""
    if not isinstance(cell, str):
        return cell
    parts = " ".join(cell.split()).split(";")
    return ";".join(f"'{part}" if part.lstrip('" ').startswith(FORMULA_STARTS) else part for part in parts)
