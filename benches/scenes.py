#!/usr/bin/env python3
"""Write benchmark scenes into a folder, and list them as JSON. Needs numpy."""

import argparse
import json
import random
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Grid = NDArray[Any]
Mesh = tuple[Grid, Grid]
Table = dict[str, Any]
Vector = list[float]
SETTINGS = {"width": 1920, "height": 1080, "samples": 256, "max_bounces": 8, "filter": "box"}


def write_scene(path: Path, **sections: Table | list[Table]) -> None:
    def table(header: str, values: Table) -> str:
        return header + "\n" + "".join(f"{key} = {json.dumps(value)}\n" for key, value in values.items())

    parts = ["version = 1\n"]
    for name, section in sections.items():
        if isinstance(section, list):
            parts += [table(f"[[{name}]]", item) for item in section]
        elif name == "materials":
            parts += [table(f"[materials.{key}]", material) for key, material in section.items()]
        else:
            parts.append(table(f"[{name}]", section))
    path.write_text("\n".join(parts))


def write_ply(path: Path, meshes: list[Mesh]) -> None:
    starts = np.cumsum([0] + [len(points) for points, _ in meshes])
    points = np.concatenate([points for points, _ in meshes]).astype("<f4")
    corners = np.concatenate([faces + start for (_, faces), start in zip(meshes, starts)])
    faces = np.empty(len(corners), [("count", "u1"), ("corners", "<i4", 3)])
    faces["count"], faces["corners"] = 3, corners
    header = (
        f"ply\nformat binary_little_endian 1.0\nelement vertex {len(points)}\n"
        "property float x\nproperty float y\nproperty float z\n"
        f"element face {len(faces)}\nproperty list uchar int vertex_indices\nend_header\n"
    )
    path.write_bytes(header.encode() + points.tobytes() + faces.tobytes())


def surface(point_at: Callable[[Grid, Grid], list[Grid]], columns: int, rows: int) -> Mesh:
    """Triangulates point_at(u, v) over the unit square."""
    u, v = np.meshgrid(np.linspace(0, 1, columns + 1), np.linspace(0, 1, rows + 1))
    points = np.stack(np.broadcast_arrays(*point_at(u, v)), axis=-1).reshape(-1, 3)
    first = (np.arange(rows)[:, None] * (columns + 1) + np.arange(columns)).ravel()
    above = first + columns + 1
    return points, np.concatenate([np.stack([first, first + 1, above + 1], 1), np.stack([first, above + 1, above], 1)])


def slab(corner: Vector, along: Vector, across: Vector) -> Mesh:
    return surface(lambda u, v: [c + a * u + b * v for c, a, b in zip(corner, along, across)], 1, 1)


def column(x: float, y: float, z: float) -> Mesh:
    def point_at(u: Grid, v: Grid) -> list[Grid]:
        radius = 0.3 + 0.02 * np.cos(24 * np.pi * u) + 0.25 * (2 * v - 1) ** 12
        return [x + radius * np.cos(2 * np.pi * u), y + 2.8 * v, z + radius * np.sin(2 * np.pi * u)]

    return surface(point_at, 96, 32)


def arch(x: float, y: float, z: float) -> Mesh:
    def point_at(u: Grid, v: Grid) -> list[Grid]:
        reach = 1.3 + 0.2 * np.cos(2 * np.pi * v)
        return [x + reach * np.cos(np.pi * u), y + 2.6 + reach * np.sin(np.pi * u), z + 0.3 * np.sin(2 * np.pi * v)]

    return surface(point_at, 48, 16)


def banner(x: float) -> Mesh:
    def point_at(u: Grid, v: Grid) -> list[Grid]:
        return [x + 0.25 * np.sin(22 * u + x) * v + 0.1 * np.sin(9 * v), 8.5 - 3.5 * v - np.sin(np.pi * u), 5 * u - 2.5]

    return surface(point_at, 160, 96)


def sphere(center: Vector, radius: float, material: str) -> Table:
    return {"shape": "sphere", "center": [round(c, 4) for c in center], "radius": radius, "material": material}


def quad(corner: Vector, u: Vector, v: Vector, material: str) -> Table:
    return {"shape": "quad", "corner": corner, "u": u, "v": v, "material": material}


def diffuse(color: Vector, **more: Vector) -> Table:
    return {"type": "diffuse", "color": color, **more}


def spheres(path: Path) -> None:
    """About 480 diffuse, metal and glass spheres under a uniform sky, with depth of field."""
    dice = random.Random(1)
    materials = {"ground": diffuse([0.5, 0.5, 0.5]), "glass": {"type": "glass", "ior": 1.5}}
    for index in range(24):
        materials[f"matte{index}"] = diffuse([round(dice.random() * dice.random(), 3) for _ in range(3)])
    for index in range(5):
        color = [round(dice.uniform(0.5, 1), 3) for _ in range(3)]
        materials[f"metal{index}"] = {"type": "metal", "color": color, "roughness": round(0.12 * index, 2)}
    objects = [
        quad([-100, 0, 100], [200, 0, 0], [0, 0, -200], "ground"),
        sphere([0, 1, 0], 1, "glass"),
        sphere([-4, 1, 0], 1, "matte0"),
        sphere([4, 1, 0], 1, "metal0"),
    ]
    for x in range(-11, 11):
        for z in range(-11, 11):
            center = [x + 0.6 * dice.random(), 0.2, z + 0.6 * dice.random()]
            if min(np.hypot(center[0] - big, center[2]) for big in (-4, 0, 4)) > 0.95:
                objects.append(sphere(center, 0.2, dice.choice(list(materials)[1:])))
    camera = {"position": [13, 2, 3], "look_at": [0, 0, 0], "fov": 20, "aperture": 0.05, "focus_distance": 10}
    write_scene(
        path,
        render=SETTINGS,
        camera=camera,
        environment={"color": [0.8, 0.9, 1.0]},
        materials=materials,
        objects=objects,
    )


def box(path: Path) -> None:
    """A closed room with one small ceiling light, a mirror ball and a glass ball."""
    materials = {
        "white": diffuse([0.73, 0.73, 0.73]),
        "red": diffuse([0.65, 0.05, 0.05]),
        "green": diffuse([0.12, 0.45, 0.15]),
        "lamp": diffuse([0, 0, 0], emission=[17, 14, 10]),
        "mirror": {"type": "metal", "color": [1, 1, 1]},
        "glass": {"type": "glass", "ior": "glass"},
    }
    objects = [
        quad([-2, 0, 5], [4, 0, 0], [0, 0, -6], "white"),
        quad([-2, 2, -1], [4, 0, 0], [0, 0, 6], "white"),
        quad([-2, 0, -1], [4, 0, 0], [0, 2, 0], "white"),
        quad([2, 0, 5], [-4, 0, 0], [0, 2, 0], "white"),
        quad([-2, 0, 5], [0, 0, -6], [0, 2, 0], "red"),
        quad([2, 0, -1], [0, 0, 6], [0, 2, 0], "green"),
        quad([-0.4, 1.99, -0.3], [0.8, 0, 0], [0, 0, 0.8], "lamp"),
        sphere([-0.8, 0.5, -0.2], 0.5, "mirror"),
        sphere([0.7, 0.5, 0.4], 0.5, "glass"),
    ]
    camera = {"position": [0, 1, 4], "look_at": [0, 1, 0], "fov": 40}
    write_scene(path, render=SETTINGS, camera=camera, materials=materials, objects=objects)


def colonnade(folder: Path) -> Table:
    """Writes the meshes of a three-storey colonnade, 804,886 triangles, and returns its scene's sections."""
    stone = [slab([-18, 0, 8], [36, 0, 0], [0, 0, -16])]
    for side in (-1, 1):
        stone += [slab([-18, 0, 8 * side], [36, 0, 0], [0, 12, 0]), slab([18 * side, 0, -8], [0, 0, 16], [0, 12, 0])]
        for y in (0, 4, 8):
            stone.append(slab([-18, y + 4, 3 * side], [36, 0, 0], [0, 0, 5 * side]))
            stone += [column(x, y, 3.3 * side) for x in range(-18, 19, 3)]
            stone += [arch(x + 1.5, y, 3.3 * side) for x in range(-18, 18, 3)]
    write_ply(folder / "stone.ply", stone)
    write_ply(folder / "banners.ply", [banner(x) for x in range(-6, 18, 4)] + [banner(17)])

    materials = {"stone": diffuse([0.7, 0.66, 0.6]), "banners": diffuse([0.6, 0.1, 0.08])}
    objects = [{"shape": "mesh", "file": f"{name}.ply", "shading": "flat", "material": name} for name in materials]
    camera = {"position": [-16, 2, 1], "look_at": [0, 4, -1], "fov": 60}
    return {"render": SETTINGS, "camera": camera, "materials": materials, "objects": objects}


def atrium(path: Path) -> None:
    """The colonnade, lit through its open roof."""
    sections = colonnade(path.parent)
    materials, objects = sections.pop("materials"), sections.pop("objects")
    write_scene(path, **sections, environment={"color": [3, 3.3, 3.6]}, materials=materials, objects=objects)


def lanterns(path: Path) -> None:
    """The colonnade at night, lit by 1,024 small glowing spheres."""
    sections, dice = colonnade(path.parent), random.Random(2)
    glows: dict[str, Vector] = {"amber": [90, 45, 12], "blue": [12, 30, 90], "pale": [20, 20, 18]}
    sections["materials"] |= {name: diffuse([0, 0, 0], emission=glow) for name, glow in glows.items()}
    for _ in range(1024):
        center = [
            dice.uniform(-17, 17),
            dice.choice([0, 4, 8]) + dice.uniform(2.5, 3.6),
            dice.choice([-1, 1]) * dice.uniform(4.2, 7.5),
        ]
        sections["objects"].append(sphere(center, 0.05, dice.choice(list(glows))))
    write_scene(path, **sections)


@dataclass(frozen=True)
class Recipe:
    """How a scene is written, and whether mitsuba_peer.py can translate it."""

    write: Callable[[Path], None]
    has_peer: bool = False


SCENES = {
    "spheres": Recipe(spheres, has_peer=True),
    "box": Recipe(box, has_peer=True),
    "atrium": Recipe(atrium, has_peer=True),
    "lanterns": Recipe(lanterns, has_peer=True),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("names", nargs="*", help=f"any of {', '.join(SCENES)} (default: all)")
    args = parser.parse_args()
    if unknown := [name for name in args.names if name not in SCENES]:
        parser.error(f"no scene is called {unknown[0]!r}; there are {', '.join(SCENES)}")

    args.folder.mkdir(parents=True, exist_ok=True)
    paths = {name: args.folder / f"{name}.toml" for name in args.names or SCENES}
    for name, path in paths.items():
        SCENES[name].write(path)
    print(json.dumps([{"path": str(path), "has_peer": SCENES[name].has_peer} for name, path in paths.items()]))


if __name__ == "__main__":
    main()
