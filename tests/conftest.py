import os
from pathlib import Path

import pytest
from hypothesis import settings as hypothesis_settings

hypothesis_settings.register_profile("quick", derandomize=True, max_examples=30, deadline=None, database=None)
hypothesis_settings.load_profile("quick")


def missing(reason):
    """Skip for want of something outside the project, except in CI, where nothing may skip."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@pytest.fixture(scope="session")
def shared_data():
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        missing(f"the public face data is not in {folder}")
    return folder
