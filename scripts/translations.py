"""Brings each catalogue in locale/ up to date with the source, and compiles it: `make translations`."""

import polib

from harness.catalogues import CHECKOUT, catalogue_of, marked_text


def main() -> None:
    marked = marked_text()
    for folder in sorted((CHECKOUT / "locale").iterdir()):
        path = catalogue_of(folder.name)
        catalogue = polib.pofile(str(path), wrapwidth=0)
        catalogue.merge(marked)
        catalogue[:] = sorted((entry for entry in catalogue if not entry.obsolete), key=_place)
        catalogue.save()
        catalogue.save_as_mofile(str(path.with_suffix(".mo")))
        print(f"{folder.name}: {len(catalogue.untranslated_entries())} of {len(catalogue)} to translate")


def _place(entry: polib.POEntry) -> tuple:
    return entry.occurrences[:1], entry.msgid_with_context


if __name__ == "__main__":
    main()
