"""Real single sign-on providers on loopback.

They go by the name localhost and a site by 127.0.0.1, so a browser keeps their cookies apart, as in life.
"""

import json
import os
import re
import sys
from pathlib import Path
from typing import Any, Self

import requests

from harness.servers import LOOPBACK, Process, free_port, is_listening

SIMPLESAMLPHP = Path("/usr/share/simplesamlphp")


class Provider(Process):
    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *error: object) -> None:
        self.kill()


class OpenIdProvider(Provider):
    """oidc-provider-mock. It takes any client ID and secret, and its page asks only for a subject."""

    def __init__(self, folder: Path) -> None:
        port = free_port()
        self.url = f"http://localhost:{port}"
        program = str(Path(sys.executable).with_name("oidc-provider-mock"))
        command = [program, "--host", LOOPBACK, "--port", str(port)]
        super().__init__(command, log=folder / "openid.log", ready=lambda: is_listening(port))

    def add(self, subject: str, **claims: Any) -> None:
        requests.put(f"{self.url}/users/{subject}", json=claims, timeout=30).raise_for_status()


class SamlProvider(Provider):
    """Debian's SimpleSAMLphp. Like Shibboleth, it encrypts its assertions and gives a transient NameID."""

    PASSWORD = "a password"

    def __init__(self, folder: Path, *, key: str, certificate: str, people: dict[str, Any]) -> None:
        port, self.folder = free_port(), folder
        self.url = f"http://localhost:{port}"
        self.metadata_url = f"{self.url}/saml2/idp/metadata.php"
        (folder / "idp.key").write_text(key)
        (folder / "idp.crt").write_text(certificate)
        self.metadata = folder / "site.xml"
        config = {
            "baseurlpath": f"{self.url}/",
            "secretsalt": "for tests",
            "auth.adminpassword": "for tests",
            "technicalcontact_email": "na@example.org",
            "enable.saml20-idp": True,
            "module.enable": {"exampleauth": True},
            "logging.handler": "stderr",
            "session.cookie.secure": False,
            "session.phpsession.savepath": str(folder),
            "metadata.sources": [{"type": "flatfile"}, {"type": "xml", "file": str(self.metadata)}],
        }
        self._write(
            "config", "config", config | dict.fromkeys(["certdir", "metadatadir", "tempdir"], f"{folder}/")
        )
        logins = {f"{name}:{self.PASSWORD}": claims for name, claims in people.items()}
        self._write("authsources", "config", {"people": {0: "exampleauth:UserPass"} | logins})
        self.configure({})
        self.metadata.write_text('<EntitiesDescriptor xmlns="urn:oasis:names:tc:SAML:2.0:metadata"/>')
        super().__init__(
            ["php", "-S", f"{LOOPBACK}:{port}", "-t", str(SIMPLESAMLPHP / "www")],
            log=folder / "saml.log",
            environment=os.environ | {"SIMPLESAMLPHP_CONFIG_DIR": str(folder)},
            ready=lambda: is_listening(port),
        )

    def configure(self, options: dict[str, Any]) -> None:
        """By the names of SimpleSAMLphp's saml20-idp-hosted.php. They hold from the next request."""
        hosted = {"host": "__DEFAULT__", "auth": "people", "privatekey": "idp.key", "certificate": "idp.crt"}
        usual = hosted | {"assertion.encryption": True}
        self._write("saml20-idp-hosted", "metadata", {self.metadata_url: usual | options})

    def register(self, metadata: str) -> None:
        """What IT does with the site's metadata."""
        self.metadata.write_text(metadata)

    def answer(self, onward: str, name: str) -> str:
        """Log in at the URL that a site sent them to, and return the SAMLResponse to post back."""
        with requests.Session() as browser:
            form = browser.get(onward, timeout=30)
            page = browser.post(form.url, {"username": name, "password": self.PASSWORD}, timeout=30).text
        if not (field := re.search(r'name="SAMLResponse" value="([^"]+)"', page)):
            raise RuntimeError(f"the provider gave no answer:\n{self.log.read_text()}")
        return field[1]

    def _write(self, name: str, variable: str, value: dict[Any, Any]) -> None:
        (self.folder / f"{name}.json").write_text(json.dumps(value))
        source = f"<?php ${variable} = json_decode(file_get_contents(__DIR__ . '/{name}.json'), true);"
        (self.folder / f"{name}.php").write_text(source)
