#!/usr/bin/env python3
"""Render a data set: views from all around a still life, each with colour, depth, normals and masks.

Each view is a PNG and an NPZ file. `cameras.json` has their matrices, and the names behind the masks' numbers.
"""

import argparse
import json
import time
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import raylume

BALL_CENTER = np.array([1.3, 0.5, 0.6])
BALL_RADIUS = 0.5
BOX_CENTER = np.array([-1.2, 0.4, 0.9])
BOX_SIZE = 0.8


def torus(radius: float, tube: float, steps: int = 96) -> raylume.Mesh:
    around, across = np.meshgrid(*[np.linspace(0, 2 * np.pi, steps, endpoint=False)] * 2, indexing="ij")
    reach = radius + tube * np.cos(across)
    points = np.stack([reach * np.cos(around), tube * (1 + np.sin(across)), reach * np.sin(around)], axis=-1)
    corner = np.arange(steps * steps).reshape(steps, steps)
    quads = np.stack([np.roll(corner, shift, (0, 1)) for shift in [(0, 0), (0, -1), (-1, -1), (-1, 0)]], axis=-1)
    return raylume.Mesh(points.reshape(-1, 3), quads.reshape(-1, 4), smooth=True)


def still_life() -> raylume.Scene:
    tiles = np.kron([[0.7, 0.3], [0.3, 0.7]], np.ones((32, 32)))
    table = raylume.Material(base_color_texture={"image": tiles, "scale": 4}, roughness=0.6, name="tiles")
    scene = raylume.Scene()
    scene.add(raylume.Quad([-2.5, 0, 2.5], [5, 0, 0], [0, 0, -5]), table, name="table")
    scene.add(raylume.Sphere(BALL_CENTER, BALL_RADIUS), raylume.Material("glass", name="glass"), name="ball")
    scene.add(raylume.Box(BOX_CENTER, BOX_SIZE), raylume.Material(color=[0.7, 0.1, 0.1], name="red"), name="box")
    gold = raylume.Material("metal", preset="gold", roughness=0.3, name="gold")
    scene.add(torus(0.7, 0.25), gold, name="ring", transform=np.column_stack([np.eye(3), [0, 0, -0.7]]))
    scene.environment = raylume.Environment(gradient={"bottom": 0.2, "top": [1.0, 1.1, 1.3]})
    return scene


def viewpoint(view: int, views: int) -> NDArray[np.float64]:
    """Evenly over a band of the upper hemisphere, by steps of the golden angle."""
    height, turn = 0.2 + 0.7 * (view + 0.5) / views, view * np.pi * (3 - np.sqrt(5))
    across = np.sqrt(1 - height**2)
    return np.array([across * np.sin(turn), height, across * np.cos(turn)], np.float64) * 6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--views", type=int, default=100)
    parser.add_argument("--size", type=int, default=256)
    parser.add_argument("--samples", type=int, default=32)
    parser.add_argument("--device", default="auto")
    args = parser.parse_args()
    args.folder.mkdir(parents=True, exist_ok=True)

    scene, views, started = still_life(), [], time.perf_counter()
    scene.configure(width=args.size, height=args.size, samples=args.samples, passes=True, transparent=True)
    for view in range(args.views):
        scene.camera = raylume.Camera(viewpoint(view, args.views), look_at=[0, 0.3, 0])
        film = raylume.render(scene, seed=view, device=args.device)
        name = f"{view:03}"
        film.save(args.folder / f"{name}.png")
        arrays = {key: getattr(film, key) for key in ("color", "depth", "normal", "id", "material")}
        np.savez_compressed(args.folder / f"{name}.npz", **arrays)
        views.append(
            {"name": name, "camera_to_world": film.camera_to_world.tolist(), "intrinsics": film.intrinsics.tolist()}
        )
    index = {"objects": scene.names.objects, "materials": scene.names.materials, "views": views}
    (args.folder / "cameras.json").write_text(json.dumps(index))
    print(f"Wrote {len(views)} views to {args.folder} in {time.perf_counter() - started:.1f} s")


if __name__ == "__main__":
    main()
