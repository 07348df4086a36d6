import subprocess
import sys
import zipfile

import pytest

from authsvc.web.files import STATIC
from tests.authsvc.support.deployment import ROOT


def test_the_served_module_is_the_clients_own_file():
    assert (STATIC / "authsvc.js").samefile(ROOT / "clients" / "web" / "authsvc.js")


@pytest.mark.thorough
def test_a_wheel_holds_the_content_of_every_file(tmp_path):
    build = [sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", "-w", tmp_path, ROOT]
    subprocess.run(build, check=True)
    with zipfile.ZipFile(*tmp_path.glob("*.whl")) as wheel:
        web = STATIC.parent
        for file in [*STATIC.glob("*.*"), *STATIC.glob("authsvc/*"), *web.rglob("*.html")]:
            assert wheel.read(f"authsvc/web/{file.relative_to(web)}") == file.read_bytes()
