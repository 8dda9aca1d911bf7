"""Every language has all of the site's text, and is compiled as it is written."""

import re
import shutil

import polib
import pytest
from django.conf import settings

from harness.catalogues import catalogue_of, marked_text
from tests.live import missing

LANGUAGES = [code for code, _ in settings.LANGUAGES if code != settings.LANGUAGE_CODE]
PLACEHOLDER_OR_TAG = re.compile(r"%\(\w+\)[sd]|%[sd%]|\{\w+\}|</?\w+")


@pytest.fixture(scope="module")
def marked():
    if not shutil.which("xgettext"):
        missing("GNU gettext is not installed")
    return {(entry.msgid_with_context, entry.msgid_plural) for entry in marked_text()}


def translated(language):
    return polib.pofile(str(catalogue_of(language))).translated_entries()


@pytest.mark.parametrize("language", LANGUAGES)
def test_no_text_is_missing(language, marked):
    known = {(entry.msgid_with_context, entry.msgid_plural) for entry in translated(language)}
    assert not marked - known, "Run `make translations`, and translate these."


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_translation_keeps_its_placeholders_and_tags(language):
    for entry in translated(language):
        given = set(PLACEHOLDER_OR_TAG.findall(entry.msgid_plural or entry.msgid))
        one, many = entry.msgstr_plural.get(0, entry.msgstr), entry.msgstr_plural.get(1, entry.msgstr)
        assert set(PLACEHOLDER_OR_TAG.findall(many)) == given, entry.msgid
        assert set(PLACEHOLDER_OR_TAG.findall(one)) <= given | set(PLACEHOLDER_OR_TAG.findall(entry.msgid))


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_compiled_catalogue_is_current(language):
    def texts(entries):
        return {entry.msgid_with_context: (entry.msgstr, entry.msgstr_plural) for entry in entries}

    compiled = polib.mofile(str(catalogue_of(language).with_suffix(".mo")))
    assert texts(compiled) == texts(translated(language)), "Run `make translations`."
