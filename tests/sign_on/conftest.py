import pytest

from harness.providers import SIMPLESAMLPHP, OpenIdProvider
from tests.live import missing


@pytest.fixture(scope="session")
def provider(tmp_path_factory):
    with OpenIdProvider(tmp_path_factory.mktemp("provider")) as running:
        yield running


@pytest.fixture(scope="session")
def simplesamlphp():
    if not SIMPLESAMLPHP.is_dir():
        missing("SimpleSAMLphp is not installed")
