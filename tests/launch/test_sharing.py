import io

import numpy as np
from django.urls import reverse
from PIL import Image

from matching.tastes.ratings import rating_state_of
from matching.tastes.your_type import type_of
from mkq.launch.sheet import Brand, Sheet
from tests.factories import make_member
from tests.matching.rated import by_trait, give_ratings


def test_the_story_holds_the_portrait_only_if_chosen_and_needs_the_login(member, pages, client):
    own, url = pages(member), reverse("story")
    assert own.get(url).url == reverse("your-type")
    give_ratings([member])
    plain, with_portrait = own.get(url), own.get(url, {"portrait": "on"})
    assert Image.open(io.BytesIO(plain.content)).size == (1080, 1920)
    assert plain["Cache-Control"] == "private, no-store"
    assert plain.content != with_portrait.content
    member.contour.delete()
    assert own.get(url, {"portrait": "on"}).content == plain.content
    assert client.get(url).url.startswith(reverse("account_login"))


def test_the_font_has_the_letters_of_every_language(db):
    def drawn(letter):
        sheet = Sheet((60, 60), Brand.current())
        sheet.write(letter, (30, 30), size=40, width=60, italic=True)
        return sheet.picture.tobytes()

    letters = "äöüßÄÖÜéèêëàâçîïôùûœÉÀÇñáíóú¿¡’\U000e0100"
    assert len(set(map(drawn, letters))) == len(letters)


def test_ten_noisy_ratings_mostly_give_a_reading_that_calls_itself_tentative(community, pages):
    def noisy(points):
        liking = by_trait("lip_fullness")(points)
        return np.rint(0.5 * liking + np.random.default_rng(1).normal(2, 1.2, len(liking))).clip(1, 7)

    members = [make_member(community, contour=False) for _ in range(20)]
    give_ratings(members, taste=noisy)
    types = {member: type_of(rating_state_of(member), "man") for member in members}
    tentative = [member for member, type_ in types.items() if type_.first_reading]
    assert sum(bool(type_.likes) for type_ in types.values()) < 10
    assert sum(bool(type_.likes or type_.first_reading) for type_ in types.values()) >= 16
    assert not any(types[member].likes for member in tentative)
    page = pages(tentative[0]).get(reverse("your-type")).text
    assert "A tentative first reading" in page
    assert "What you respond to" not in page
