import pytest
from django import forms
from django.core.exceptions import ValidationError
from hypothesis import given
from hypothesis import strategies as st

from common.long_text import LongTextField
from tests.factories import PASSWORD


@pytest.mark.parametrize("referer", ["http://testserver{page}", "https://elsewhere.example{page}", ""])
def test_a_post_with_no_login_says_so_and_leads_back_to_a_page(client, member, match, referer):
    page = f"/matches/{match.public_id}/"
    headers = {"Referer": referer.format(page=page)}
    login = client.post(f"{page}answer/", {"answer": "yes"}, headers=headers, follow=True)
    assert "so that wasn’t sent" in login.text
    back = client.post(login.redirect_chain[-1][0], {"login": member.email, "password": PASSWORD})
    assert back.url == (page if "testserver" in referer else "/")


def test_the_address_of_a_form_has_a_way_on(pages, member):
    response = pages(member).get("/you/pause/")
    assert response.status_code == 405
    assert "Go to the home page" in response.text


def test_a_page_can_ask_who_is_logged_in(client, pages, member):
    assert client.get("/accounts/current/").json()["member"] is None
    assert pages(member).get("/accounts/current/").json()["member"] == str(member.public_id)


@given(st.lists(st.text("a😀", min_size=1), min_size=2), st.sampled_from(["\n", "\r\n", "\r"]))
def test_a_line_break_counts_as_one_character(lines, line_break):
    typed, posted = "\n".join(lines), line_break.join(lines)
    assert LongTextField(max_length=len(typed)).clean(posted) == typed
    with pytest.raises(ValidationError):
        LongTextField(max_length=len(typed) - 1).clean(posted)


def test_every_box_of_several_lines_counts_that_way(client):
    client.get("/health/live/")  # loads every view, and so every form

    def descendants(form):
        return [form, *(each for child in form.__subclasses__() for each in descendants(child))]

    boxes = [
        field
        for form in descendants(forms.BaseForm)
        for field in getattr(form, "declared_fields", {}).values()
        if isinstance(field.widget, forms.Textarea)
    ]
    assert {type(field) for field in boxes if hasattr(field, "max_length")} == {LongTextField}
