"""Schemathesis sends generated requests, valid and not, to every operation in the API's own schema."""

import subprocess
import sys
from pathlib import Path

import pytest
from allauth.mfa.totp.internal.auth import TOTP
from django.test import Client

from chat.messages import send_message
from matching.matches.fetching import match_for
from matching.tastes.crowd import current_prior
from tests.factories import make_community, make_match, make_member
from tests.matching.rated import give_ratings

# The checks of status, type and body against the schema. The others guess at rules that no schema can hold,
# such as that a well-formed birth date must be accepted.
CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"


@pytest.mark.slow
def test_no_request_gives_a_server_error_or_an_answer_that_the_schema_does_not_describe(site, tmp_path):
    community = make_community()
    member = make_member(community, is_staff=True, is_superuser=True)
    TOTP.activate(member, "A" * 32)
    give_ratings([member])
    match = make_match(member, make_member(community, gender="man"), mutual=True)
    send_message(side=match_for(member, match.public_id), text="Hello")
    client = Client()
    client.force_login(member)
    # Real ids, or nearly every request would end at a 404.
    (tmp_path / "schemathesis.toml").write_text(
        f"""
        [parameters]
        "path.public_id" = "{match.public_id}"
        "path.card" = "{current_prior().cards.public_ids[0]}"
        "path.pool_id" = {community.pool_id}
        "path.id" = {match.round_id}
        """
    )

    def fuzz(*selection):
        command = [Path(sys.executable).with_name("schemathesis"), "run", f"{site.url}/api/v1/schema/"]
        command += ["--checks", CHECKS, *selection]
        command += ["--phases", "coverage,fuzzing", "--max-examples", "5", "--seed", "0", "--no-shrink"]
        ended = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert ended.returncode == 0, ended.stdout[-8000:]

    # Those that end the chat go after the rest, and those that log in go without a token.
    token = ["--header", f"X-Session-Token: {client.session.session_key}"]
    fuzz(*token, "--exclude-path-regex", "/(unmatch|block|report|erase|auth)/")
    fuzz(*token, "--include-path-regex", "/(unmatch|block|report|erase|password/change)/")
    fuzz("--include-path-regex", "/auth/")
