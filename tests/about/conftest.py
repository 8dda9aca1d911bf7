import pytest

from about.models import Topic


@pytest.fixture
def topic(db):
    """`topic("Hiking")` is the id of the default topic with those words."""
    return dict(Topic.objects.values_list("text", "pk")).__getitem__
