import os
import re
import subprocess
import sys
from pathlib import Path

import click
import numpy as np
import pytest
from PIL import Image

from infocap_core.cli.walkers import walkers
from infocap_core.walkers.synthesis import Person

PAGE = Path(__file__).parents[3] / "docs" / "research" / "walkers.md"


@pytest.fixture
def fitted(infocap):
    infocap("walkers examples .")
    assert "12 walks of 12 subjects" in infocap("walkers fit people.csv").stdout
    return infocap


def test_the_pages_examples_run(tmp_path):
    commands, program = (
        "\n".join(re.findall(rf"```{language}\n(.*?)```", PAGE.read_text(), re.DOTALL))
        for language in ("console", "python")
    )
    assert "walkers identify" in commands
    assert "WalkerSpace" in program
    script = f'{commands.replace("$ ", "")}\npython -W error -c "$0"'
    env = os.environ | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    subprocess.run(["bash", "-ec", script, program], cwd=tmp_path, env=env, check=True)


@pytest.mark.parametrize("name", walkers.commands)
def test_every_command_and_option_is_documented(name):
    [row] = re.findall(rf"^\| `{name} .*", PAGE.read_text(), re.MULTILINE)
    options = [p.opts[0] for p in walkers.commands[name].params if isinstance(p, click.Option)]
    assert [option for option in options if option not in row] == []


def test_the_other_commands_do_not_pay_for_it():
    source = "import sys, infocap_core.cli; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", source], text=True).split()
    assert not {"infocap_core.walkers", "scipy.spatial", "sklearn", "PIL"} & set(loaded)


def test_a_known_walker_is_named_and_a_stranger_is_not(fitted):
    Path("stranger.bvh").write_text(Person(20).bvh())
    known, stranger = fitted("walkers identify walkers.json unknown.bvh stranger.bvh --json").json()
    assert (known["subject"], stranger["subject"]) == ("p03", None)
    assert "(other)" in fitted("walkers identify walkers.json unknown.bvh --max-angle 1").stdout
    levels = fitted("walkers identify walkers.json --noise 1.5 --json").json()
    assert levels[1]["accuracy"] < levels[3]["accuracy"]


def test_subjects_on_one_skeleton_are_pointed_out(fitted):
    assert "p03, unknown share" in fitted("walkers fit people unknown.bvh --force").stderr


def test_an_animation_moves_and_loops(fitted):
    fitted("walkers caricature walkers.json --subject p03 --view 90")
    with Image.open("walkers.gif") as gif:
        frames = np.array(
            [np.asarray(gif.seek(n) or gif.convert("L")) for n in range(gif.n_frames)]
        )
    changes = np.abs(frames.astype(int) - np.roll(frames, 1, axis=0)).sum(axis=(1, 2))
    assert frames.shape[1:] == (360, 3 * 240)
    assert 0 < changes[0] <= 1.1 * changes[1:].max()


def test_point_lights_are_sticks_without_the_lines(fitted):
    for style in ("points", "sticks"):
        fitted(f"walkers caricature walkers.json --walk unknown.bvh --style {style} -o {style}.png")
    with Image.open("points.png") as points, Image.open("sticks.png") as sticks:
        lit = [np.asarray(picture) > 100 for picture in (points, sticks)]
    assert (lit[1] >= lit[0]).all()
    assert lit[1].sum() > 1.3 * lit[0].sum()


def test_a_comparison_gives_its_curves_and_names_what_it_left_out(fitted):
    Path("people/[red]short.bvh").write_text(Person(1).bvh(cycles=0.5))
    result = fitted("walkers compare people --json --plot curves.svg")
    assert "[red]short.bvh" in result.stderr
    assert np.shape(result.json()["ets"]["overall"]) == (8, 11)
    assert "<svg" in Path("curves.svg").read_text()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("fit people", "exists"),
        ("fit people -o nowhere/a.json", "does not exist"),
        ("fit unknown.bvh -o a.json", "too_few_walkers"),
        ("fit absent.bvh -o a.json", "absent.bvh"),
        ("compare people --plot a.txt", ".png"),
        ("identify people.csv unknown.bvh", "invalid_space"),
        ("identify walkers.json owner.json", "missing_landmark"),
        ("identify walkers.json", "either"),
        ("caricature walkers.json --subject nobody", "p01"),
        ("caricature walkers.json --axis build", "invalid_label"),
        ("caricature walkers.json --subject p01 --random 2", "Give"),
        ("caricature walkers.json --level nan", "not a number"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_lost(fitted, arguments, cause):
    saved = Path("walkers.json").read_bytes()
    result = fitted(f"walkers {arguments}")
    assert (result.exit_code, cause in result.stderr) == (2, True)
    assert Path("walkers.json").read_bytes() == saved
