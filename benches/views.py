#!/usr/bin/env python3
"""Measure what a view costs in Python beyond its `render_seconds`, and print a Markdown table. Needs the package."""

import argparse
import statistics
import time
from collections.abc import Callable

import numpy as np

import raylume


def terrain(side: int) -> raylume.Mesh:
    x, z = np.meshgrid(*[np.linspace(-2, 2, side)] * 2)
    first = np.arange(side * side).reshape(side, side)[:-1, :-1].reshape(-1, 1)
    points = np.stack([x, 0.2 * np.sin(4 * x) * np.cos(3 * z), z], axis=-1)
    return raylume.Mesh(points.reshape(-1, 3), first + [0, side, side + 1, 1], smooth=True)


def changes(scene: raylume.Scene) -> dict[str, Callable[[float], None]]:
    """Each takes a number from 0 to 1."""

    def camera(share: float) -> None:
        scene.camera = raylume.Camera([5 * np.sin(6 * share), 3, 5 * np.cos(6 * share)])

    def light(share: float) -> None:
        scene.lights = [raylume.Light("sun", direction=[share, -1, 0.3], irradiance=2)]

    return {
        "The camera": camera,
        "A material": lambda share: scene.set_material("ground", color=[share, 0.5, 0.5]),
        "A light": light,
        "A transform": lambda share: scene.set_transform("ball", [[1, 0, 0, share], [0, 1, 0, 0], [0, 0, 1, 0]]),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", default="auto")
    parser.add_argument("--views", type=int, default=100)
    parser.add_argument("--samples", type=int, default=16)
    args = parser.parse_args()

    scene = raylume.Scene()
    scene.add(terrain(225), raylume.Material(name="ground"))
    scene.add(raylume.Sphere([0, 0.8, 0], 0.5), name="ball")
    scene.environment = raylume.Environment(color=0.5)
    scene.configure(width=256, height=256, samples=args.samples, passes=True)
    for name in ("The camera", "A light"):
        changes(scene)[name](0)

    print("| What changes | `render_seconds`, ms | Beyond that, ms | In the worst view |\n|---|---|---|---|")
    for name, change in changes(scene).items():
        rendering, beyond = [], []
        for view in range(args.views + 1):
            started = time.perf_counter()
            change(view / args.views)
            film = raylume.render(scene, seed=view, device=args.device)
            _ = film.color, film.depth, film.normal, film.id
            beyond.append(1e3 * (time.perf_counter() - started - film.render_seconds))
            rendering.append(1e3 * film.render_seconds)
        medians = [statistics.median(times[1:]) for times in (rendering, beyond)]
        print(f"| {name} | {medians[0]:.1f} | {medians[1]:.1f} | {max(beyond[1:]):.1f} |", flush=True)
    print(f"\n{scene}, on {film.device}")


if __name__ == "__main__":
    main()
