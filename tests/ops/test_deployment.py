"""The compose file, as far as it can be checked without a container engine."""

import re
import tomllib
from pathlib import Path

import pytest
import yaml

from mkq.hosting.checks import check_settings

ROOT = Path(__file__).parents[2]
COMPOSE = (ROOT / "docker-compose.yml").read_text()
SERVICES = yaml.safe_load(COMPOSE)["services"]
SECRETS = ["SECRET_KEY", "MKQ_ADDRESS_KEY", "POSTGRES_PASSWORD"]
DOT_ENV = dict.fromkeys(SECRETS, "0123456789abcdef" * 4) | {
    "MKQ_URL": "https://mkq.example.edu",
    "EMAIL_URL": "smtp+tls://user:password@mail.example.edu:587",
}


def filled_in(value):
    return re.sub(r"\$\{(\w+):([-?])(.*?)\}", lambda v: DOT_ENV[v[1]] if v[2] == "?" else v[3], value)


def test_djangos_deployment_checks_are_clean_under_the_compose_files_settings(mkq):
    environment = {name: filled_in(value) for name, value in SERVICES["web"]["environment"].items()}
    result = mkq("check", "--deploy", "--fail-level", "DEBUG", **environment)
    assert (result.returncode, result.stderr) == (0, "")


def test_only_the_proxy_is_open_and_whatever_keeps_running_has_a_health_check():
    assert [name for name, service in SERVICES.items() if "ports" in service] == ["caddy"]
    assert [name for name, service in SERVICES.items() if "healthcheck" not in service] == ["migrate"]


def test_the_example_leaves_empty_exactly_what_compose_insists_on():
    empty = re.findall(r"^(\w+)=$", (ROOT / ".env.example").read_text(), re.MULTILINE)
    assert set(empty) == set(re.findall(r"\$\{(\w+):\?", COMPOSE)) >= set(SECRETS)


def test_the_wheel_and_the_image_hold_every_app_and_the_same_folders(settings):
    wheel = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["hatch"]["build"]["targets"]["wheel"]
    tops = {app.split(".")[0] for app in settings.INSTALLED_APPS}
    assert {top for top in tops if (ROOT / top).is_dir()} <= set(wheel["packages"])
    in_the_image = re.findall(r"^!(.+)$", (ROOT / ".dockerignore").read_text(), re.MULTILINE)
    assert set(in_the_image) == {*wheel["packages"], *wheel["force-include"], "pyproject.toml", "README.md"}


def test_compose_passes_on_every_variable_that_a_production_site_may_set():
    read = re.findall(r'env\.\w+\(\s*"([A-Z_]+)', (ROOT / "mkq/settings.py").read_text())
    assert set(read) - set(SERVICES["web"]["environment"]) == {"MKQ_DATA_DIR", "MKQ_DEBUG", "MKQ_DEMO"}


def test_every_variable_is_documented():
    read = re.findall(r'(?:env\.\w+\(\s*"|\$\{)([A-Z_]+)', (ROOT / "mkq/settings.py").read_text() + COMPOSE)
    manual = (ROOT / "docs/configuration.md").read_text()
    assert len(read) > 20
    assert [name for name in read if f"`{name}`" not in manual] == []


@pytest.mark.parametrize(
    ("name", "value", "warning"),
    [
        ("SECRET_KEY", "changeme", "mkq.W001"),
        ("SITE_URL", "http://mkq.example.edu", "mkq.W002"),
        ("MAIL_TRANSPORT", "notifications.printed.PrintedMail", "mkq.W003"),
        ("DEFAULT_FROM_EMAIL", "The team", "mkq.W004"),
        ("DEBUG", True, "mkq.E001"),
    ],
)
def test_a_public_site_is_warned_of_a_bad_setting(settings, name, value, warning):
    settings.SITE_URL = "https://mkq.example.edu"
    setattr(settings, name, value)
    assert [issue.id for issue in check_settings()] == [warning]
