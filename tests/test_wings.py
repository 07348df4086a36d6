import subprocess
import sys

SOURCE = """
import sys, authsvc, authsvc.cli, infocap_core
infocap_core.warm_up()
wing = ("infocap_core.motion", "infocap_core.study", "infocap_core.walkers", "authsvc.lab")
print([name for name in sys.modules if name.startswith(wing)])
from infocap_core import Motion, comparable, read_motion, throughput
from infocap_core.formats import comparable, read_motion
"""


def test_a_login_loads_no_research_and_the_documented_names_are_still_there():
    assert subprocess.check_output([sys.executable, "-c", SOURCE], text=True) == "[]\n"
