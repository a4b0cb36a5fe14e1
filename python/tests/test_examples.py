"""The example and the manual's programs."""

import json
import re
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np

import raylume


def distances_from_surfaces(points, example):
    x, y, z = np.moveaxis(points, -1, 0)
    return {
        "table": abs(y),
        "ball": abs(np.linalg.norm(points - example["BALL_CENTER"], axis=-1) - example["BALL_RADIUS"]),
        "box": abs(abs(points - example["BOX_CENTER"]).max(axis=-1) - example["BOX_SIZE"] / 2),
        "ring": abs(np.hypot(np.hypot(x, z + 0.7) - 0.7, y - 0.25) - 0.25),
    }


def test_the_depth_of_the_data_set_lands_on_its_geometry(project):
    path = project / "python/examples/data_set.py"
    subprocess.run([sys.executable, path, "views", "--size=32", "--samples=1", "--device=cpu"], check=True)
    example, index = runpy.run_path(str(path)), json.loads(Path("views/cameras.json").read_text())
    size = np.linalg.norm(np.ptp(example["still_life"]().bounds, axis=0))
    assert len(index["views"]) == 100
    worst = {name: [] for name in index["objects"]}
    for view in index["views"]:
        arrays, pose = np.load(f"views/{view['name']}.npz"), np.array(view["camera_to_world"])
        rows, columns = np.indices(arrays["depth"].shape) + 0.5
        rays = np.stack([columns, rows, np.ones_like(rows)], axis=-1) @ np.linalg.inv(view["intrinsics"]).T
        points = (rays * arrays["depth"][..., None]) @ pose[:3, :3].T + pose[:3, 3]
        for name, distances in distances_from_surfaces(points, example).items():
            worst[name].extend(distances[arrays["id"] == index["objects"].index(name) + 1])
        on_ball = arrays["id"] == 2
        outwards = (points[on_ball] - example["BALL_CENTER"]) / example["BALL_RADIUS"]
        np.testing.assert_allclose(arrays["normal"][on_ball], outwards, atol=1e-3)
    # The ring's facets lie up to 0.9e-4 of the size inside the exact torus.
    assert all(len(distances) > 100 and max(distances) < 1e-4 * size for distances in worst.values())


def test_the_manuals_programs_run(project, monkeypatch):
    def small(function):
        return lambda scene, **keys: function(scene, **keys | {"width": 8, "height": 8, "samples": 1})

    monkeypatch.setattr(raylume, "render", small(raylume.render))
    monkeypatch.setattr(raylume, "compare", small(raylume.compare))
    shutil.copytree(project / "scenes", "scenes")
    for page in ("README.md", "docs/python.md"):
        programs = re.findall(r"```python\n(.*?)```", (project / page).read_text("utf-8"), re.DOTALL)
        assert programs, page
        Path("manual.py").write_text("\n".join(programs), "utf-8")
        runpy.run_path("manual.py")
