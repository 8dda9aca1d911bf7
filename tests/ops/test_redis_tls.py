import subprocess
import sys

from harness.servers import LOOPBACK, Process, free_port, is_listening
from harness.site import clean_environment
from tests.certificates import make_certificate

TRY_EACH_CLIENT = """
import asyncio
from mkq.celery import app
from channels.layers import get_channel_layer
from django.core.cache import cache

for connect in [
    lambda: app.connection_for_write().ensure_connection(max_retries=0),
    lambda: cache.get("anything"),
    lambda: asyncio.run(get_channel_layer().group_send("anybody", {"type": "nudge"})),
]:
    try:
        connect()
        print("connected")
    except Exception as error:
        print("refused" if "certificate verify failed" in str(error) else repr(error))
"""


def test_every_client_checks_the_certificate_and_the_name_on_it(tmp_path):
    (certificate, key), port = make_certificate(tmp_path), free_port()
    tls = ["--tls-port", port, "--tls-cert-file", certificate, "--tls-key-file", key]
    command = ["redis-server", "--bind", LOOPBACK, "--port", 0, "--save", "", "--tls-auth-clients", "no"]
    redis = Process([*map(str, command + tls)], log=tmp_path / "redis.log", ready=lambda: is_listening(port))

    def outcomes(url, **more):
        variables = clean_environment() | {"REDIS_URL": url, "MKQ_DATA_DIR": str(tmp_path), **more}
        said = subprocess.check_output([sys.executable, "-c", TRY_EACH_CLIENT], env=variables, text=True)
        return said.splitlines()

    redis.start()
    try:
        assert outcomes(f"rediss://localhost:{port}/0") == ["refused"] * 3
        assert outcomes(f"rediss://{LOOPBACK}:{port}/0", SSL_CERT_FILE=str(certificate)) == ["refused"] * 3
        assert outcomes(f"rediss://localhost:{port}/0?ssl_ca_certs={certificate}") == ["connected"] * 3
    finally:
        redis.kill()
