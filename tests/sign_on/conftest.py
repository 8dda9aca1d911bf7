import pytest

from harness.providers import OpenIdProvider


@pytest.fixture(scope="session")
def provider(tmp_path_factory):
    with OpenIdProvider(tmp_path_factory.mktemp("provider")) as running:
        yield running
