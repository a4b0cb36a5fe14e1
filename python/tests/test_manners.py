"""Errors, threads, signals and the command."""

import inspect
import os
import re
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import numpy as np
import pytest

import raylume
from raylume import Camera, Environment, Light, Material, Medium, Mesh, Particles, Sphere

TRIANGLE = np.eye(3)
ENDLESS = {"device": "cpu", "samples": 2**30}


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        (lambda scene: raylume.load("absent.toml"), "absent.toml"),
        (lambda scene: raylume.load("absent.pdb", style="sticks"), "`style` must be one of"),
        (lambda scene: raylume.render(scene, sample=4), "did you mean `samples`?"),
        (lambda scene: raylume.render(scene, width=-1), "`width`"),
        (lambda scene: raylume.render(scene, width=0), "`width`"),
        (lambda scene: raylume.render(scene, samples=2.5), "`samples` must be a whole number"),
        (lambda scene: raylume.render(scene, time_limit=-1), "`time_limit`"),
        (lambda scene: raylume.render(scene, frame=-1), "`frame`"),
        (lambda scene: raylume.render(scene, denoise="best"), "`denoise`"),
        (lambda scene: raylume.render(scene, passes=False).depth, "`passes=True`"),
        (lambda scene: raylume.render(scene).save("picture.txt"), "picture.txt"),
        (lambda scene: Material(roughnes=1), "did you mean `roughness`?"),
        (lambda scene: Material(color=float("nan")), "`color` must be finite"),
        (lambda scene: Material(color=object()), "`color`"),
        (lambda scene: Material(base_color_texture="absent.png"), "absent.png"),
        (lambda scene: Material(base_color_texture=np.ones((2, 2, 2))), "(2, 2, 2)"),
        (lambda scene: Material(**{'color = 1\n"a': 1}), "unknown key"),
        (lambda scene: scene.add(Sphere(), Material(base_color_texture=np.ones((0, 2)))), "`base_color_texture`"),
        (lambda scene: Material(base_color_texture={"image": np.full((2, 2), 200.0)}), "from 0 to 1"),
        (lambda scene: Mesh(TRIANGLE, [[0, 1, 2]], colors=[[200, 60, 20]] * 3), "from 0 to 1"),
        (lambda scene: Light("point", intensity=1), "`position` is missing"),
        (lambda scene: Environment(color=1, image=np.ones((1, 1, 3))), "both"),
        (lambda scene: Medium(grid=np.full((2, 2, 2), np.inf)), "finite"),
        (lambda scene: Mesh(TRIANGLE[:, :2], [[0, 1, 2]]), "`positions` must have the shape (n, 3), not (3, 2)"),
        (lambda scene: Mesh(TRIANGLE, [[0, 1, -2]]), "not -2"),
        (lambda scene: Mesh(TRIANGLE, [[0, 1, 2], [0, 1]]), "`faces`"),
        (lambda scene: scene.add(Mesh(TRIANGLE, [[0, 1, 3]], smooth=True)), "vertex 3"),
        (lambda scene: scene.add(Mesh(TRIANGLE * np.nan, [[0, 1, 2]])), "`positions`"),
        (lambda scene: scene.add(Particles(TRIANGLE, [1, 2])), "2 entries for 3"),
        (lambda scene: scene.add(Sphere(), transform=np.eye(4)[::-1]), "last row"),
        (lambda scene: scene.set_transform("absent", np.eye(4)), 'no object "absent"'),
        (lambda scene: scene.set_transform(0, np.eye(4)), "from 1"),
        (lambda scene: scene.set_material(9, color=1), "material"),
        (lambda scene: setattr(scene, "camera", Camera([0, 0, 0])), "`look_at`"),
        (lambda scene: scene.cast(np.ones((2, 3)), np.ones((3, 3))), "(2, 3) and (3, 3)"),
    ],
)
def test_bad_input_names_its_cause_and_harms_nothing(scene, mistake, cause):
    with pytest.raises(raylume.InputError, match=re.escape(cause)) as raised:
        mistake(scene)
    assert isinstance(raised.value, ValueError)
    assert (raylume.render(scene, device="cpu").color == 1).all()


def test_other_failures_have_their_own_types(scene):
    with pytest.raises(TypeError, match="raylume.Shape"):
        scene.add(TRIANGLE)
    with pytest.raises(OSError, match="absent"):
        raylume.render(scene, device="cpu").save("absent/picture.png")
    with pytest.raises(raylume.RenderError, match="no such card"):
        raylume.render(scene, device="no such card")


def test_a_picture_never_replaces_an_input(scene):
    film = raylume.render(scene, device="cpu")
    for name in ("label.png", "sky.exr"):
        film.save(name)
    scene.add(Sphere(), Material(base_color_texture=Path("label.png")))
    scene.environment = Environment(image="sky.exr")
    for name in ("label.png", "sky.exr"):
        with pytest.raises(raylume.InputError, match=name):
            raylume.render(scene, device="cpu").save(name)


def test_setbacks_are_warnings():
    Path("dark.toml").write_text("materials.spare = { type = 'diffuse' }\nobjects = [{ shape = 'sphere' }]")
    with pytest.warns(raylume.RaylumeWarning, match="spare"):
        scene = raylume.load("dark.toml")
    with pytest.warns(raylume.RaylumeWarning, match="nothing gives light"):
        raylume.render(scene, device="cpu", width=4, samples=1)


def test_ctrl_c_interrupts_and_other_threads_run_meanwhile(scene):
    # A shell has its background jobs ignore the signal.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    # The timer's thread could not send the signal if the render held the GIL.
    threading.Timer(0.3, signal.raise_signal, [signal.SIGINT]).start()
    started = time.monotonic()
    with pytest.raises(KeyboardInterrupt):
        raylume.render(scene, time_limit=60, **ENDLESS)
    assert raylume.render(scene, device="cpu").samples == 16 and time.monotonic() - started < 30


def test_progress_rises_to_one_and_may_stop_the_render(scene, capsys):
    shares = []
    raylume.render(scene, time_limit=1, progress=shares.append, **ENDLESS)
    assert len(shares) > 1 and shares == sorted(shares) and shares[-1] == 1
    with pytest.raises(ZeroDivisionError):
        raylume.render(scene, time_limit=60, progress=lambda share: 1 / 0, **ENDLESS)
    assert capsys.readouterr().err == ""
    raylume.render(scene, device="cpu", progress=True)
    assert "100%" in capsys.readouterr().err


@pytest.mark.skipif(not hasattr(os, "fork"), reason="this system cannot fork")
@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_forked_worker_is_told_instead_of_hanging(scene):
    if (child := os.fork()) == 0:
        try:
            raylume.render(scene, device="cpu")
        except raylume.RenderError as error:
            os._exit(7 if "spawn" in str(error) else 1)
        finally:
            os._exit(1)
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 7


def test_the_command_has_its_statuses_and_writes_jobs_that_call_it():
    def run(words):
        command = [sys.executable, "-m", "raylume", *words.split()]
        return subprocess.run(command, capture_output=True, text=True, check=False)

    assert run("--version").stdout == f"raylume {raylume.__version__}\n"
    assert (run("render absent.toml").returncode, run("new").returncode) == (2, 0)
    assert run("job scene.toml --for slurm --width 8 --samples 8 --device cpu --folder job").returncode == 0
    assert f"{sys.executable} -P -m raylume render" in Path("job/task.sh").read_text()


def test_all_that_is_public_has_a_docstring():
    for name in set(raylume.__all__) - {"__version__"}:
        value = getattr(raylume, name)
        members = [member for key, member in vars(value).items() if not key.startswith("_") and member is not None]
        assert all(inspect.getdoc(part) for part in [value, *members]), name
