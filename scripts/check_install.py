"""Check that MKQ installs with plain pip, from a wheel and from a git URL, and that the demo then runs.

Run it from a checkout: python -m scripts.check_install
"""

import re
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

import httpx
from matplotlib.cbook import get_sample_data

from harness.servers import LOOPBACK, Process, free_port, is_listening
from harness.site import clean_environment

CHECKOUT = Path(__file__).parents[1]


def check_demo(mkq: Path, folder: Path) -> None:
    folder.mkdir()
    port, environment = free_port(), clean_environment() | {"MKQ_DATA_DIR": str(folder)}
    portrait = str(get_sample_data("grace_hopper.jpg", asfileobj=False))
    contour = [str(mkq), "contour", "--json", "--gender", "woman", portrait]
    subprocess.run(contour, cwd=folder, env=environment, check=True, capture_output=True)
    serve = [str(mkq), "serve", "--demo", "--port", str(port)]
    server = Process(
        serve, log=folder / "demo.log", environment=environment, ready=lambda: is_listening(port)
    )
    try:
        server.start()
        with httpx.Client(base_url=f"http://{LOOPBACK}:{port}") as site:
            files = re.findall(r'"(/static/[^"#]+)', site.get("/").raise_for_status().text)
            if not files:
                sys.exit("The landing page names no static file.")
            for path in [*files, "/demo/", "/api/v1/docs/"]:
                site.get(path).raise_for_status()
    finally:
        server.stop()


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        venv.create(folder / "venv", with_pip=True)
        pip = [str(folder / "venv/bin/pip"), "--quiet"]
        subprocess.run([*pip, "wheel", "--no-deps", CHECKOUT], cwd=folder, check=True)
        sources = {"wheel": str(next(folder.glob("mkq-*.whl"))), "git": f"git+{CHECKOUT.as_uri()}"}
        for kind, source in sources.items():
            subprocess.run([*pip, "install", "--no-compile", source], cwd=folder, check=True)
            check_demo(folder / "venv/bin/mkq", folder / kind)
            subprocess.run([*pip, "uninstall", "--yes", "mkq"], cwd=folder, check=True)
            print(f"Installed from {kind}: the demo runs.")


if __name__ == "__main__":
    main()
