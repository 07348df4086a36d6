"""The lab's page names all that it has, and its example runs."""

import csv
import os
import re
import subprocess

from authsvc.cli.lab import lab as command
from authsvc.lab.form import Choices
from authsvc.lab.site import CODES_BY_STATUS, ROUTES
from tests.authsvc.support.deployment import AUTHSVC, ROOT

PAGE = (ROOT / "docs" / "research" / "lab-service.md").read_text()


def test_every_option_call_field_and_code_is_documented(lab, pair):
    source = "".join(path.read_text() for path in ROOT.glob("authsvc/lab/*.py"))
    terms = [option.opts[0] for option in command.params]
    terms += re.findall(r'(?:Error|Problem)\(\s*"(\w+)"', source)
    terms += [*Choices.__struct_fields__, *lab.status(pair)]
    for method, path, call in ROUTES:
        if call not in ("front_page", "static"):
            terms.append(method + " " + re.sub(r"<(?:[^>]*:)?(\w+)>", r"{\1}", path))
    assert [term for term in terms if f"`{term}`" not in PAGE] == []
    for status, codes in CODES_BY_STATUS.items():
        assert all(re.search(rf"^\| {status} \|.*`{code}`", PAGE, re.MULTILINE) for code in codes)


def test_the_example_runs(lab, tmp_path):
    [example] = re.findall(r"```sh\n(.*?)```", PAGE, re.DOTALL)
    printed = subprocess.check_output(
        ["bash", "-eo", "pipefail", "-c", example.replace(":8001", f":{lab.port}")],
        cwd=tmp_path,
        env=os.environ | {"PATH": f"{AUTHSVC.parent}:{os.environ['PATH']}"},
        text=True,
    )
    [row] = csv.DictReader(printed[printed.index("group,") :].splitlines())
    assert float(row["bps"]) > 0
