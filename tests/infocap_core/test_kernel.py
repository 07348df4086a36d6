import os
import subprocess
import sys

SOURCE = """
from infocap_core.kernel import kernel

@kernel
def double(x):
    return 2 * x

print(double(21), double.targetoptions["nogil"], bool(double.stats.cache_path))
"""


def run(folder, **variables):
    (folder / "module.py").write_text(SOURCE)
    env = {name: value for name, value in os.environ.items() if name != "NUMBA_CACHE_DIR"}
    return subprocess.check_output([sys.executable, "module.py"], cwd=folder, env=env | variables)


def test_a_kernel_is_cached_and_releases_the_gil(tmp_path):
    assert run(tmp_path).split() == [b"42", b"True", b"True"]


def test_a_kernel_runs_with_nowhere_to_cache(tmp_path):
    # A file in each folder's place stops even root from writing there.
    blocked = tmp_path / "__pycache__"
    blocked.touch()
    assert run(tmp_path, HOME=str(blocked), XDG_CACHE_HOME=str(blocked)).split()[::2] == [
        b"42",
        b"False",
    ]
