import subprocess

import pytest

from harness.site import MKQ, clean_environment


@pytest.fixture
def mkq(tmp_path):
    """`mkq(*arguments, **variables)` runs the real command, on a data folder of the test's own."""

    def run(*arguments, **variables):
        environment = clean_environment() | {"MKQ_DATA_DIR": str(tmp_path / "data")} | variables
        return subprocess.run([*MKQ, *map(str, arguments)], env=environment, capture_output=True, text=True)

    return run
