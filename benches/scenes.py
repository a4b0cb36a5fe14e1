#!/usr/bin/env python3
"""Write benchmark scenes into a folder, and list them as JSON. Needs numpy."""

import argparse
import json
import random
import struct
import zlib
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
    def text(value: Any) -> str:
        if isinstance(value, dict):
            return "{ " + ", ".join(f"{key} = {text(item)}" for key, item in value.items()) + " }"
        return json.dumps(value)

    def table(header: str, values: Table) -> str:
        return header + "\n" + "".join(f"{key} = {text(value)}\n" for key, value in values.items())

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


def write_points(path: Path, centers: Grid, **properties: Grid) -> None:
    columns = dict(zip("xyz", centers.T)) | properties
    header = f"ply\nformat binary_little_endian 1.0\nelement vertex {len(centers)}\n"
    header += "".join(f"property float {name}\n" for name in columns) + "end_header\n"
    path.write_bytes(header.encode() + np.stack(list(columns.values()), 1).astype("<f4").tobytes())


def write_png(path: Path, texels: Grid) -> None:
    """Takes rows of RGB texels from 0 to 1."""

    def chunk(kind: bytes, data: bytes) -> bytes:
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    height, width, _ = texels.shape
    rows = np.pad((texels.clip(0, 1) * 255).round().astype("u1").reshape(height, -1), [(0, 0), (1, 0)])
    header = chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0))
    body = chunk(b"IDAT", zlib.compress(rows.tobytes(), 1))
    path.write_bytes(b"\x89PNG\r\n\x1a\n" + header + body + chunk(b"IEND", b""))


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


def pbr(**keys: Any) -> Table:
    return {"type": "pbr", "metallic": 0, **keys}


def block(center: Vector, size: Vector, material: str) -> Table:
    return {"shape": "box", "center": center, "size": size, "material": material}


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


def write_room_textures(folder: Path) -> None:
    u, v = np.meshgrid(*[np.arange(1024) / 1024] * 2)
    plank = np.floor(8 * u)
    grain = np.sin(400 * u + 3 * np.sin(2 * np.pi * v + 5 * plank) + 9 * plank)
    shade = (0.85 + 0.06 * grain + 0.12 * np.sin(7 * plank)) * np.where(8 * u - plank < 0.02, 0.4, 1)
    write_png(folder / "wood.png", shade[..., None] * [0.66, 0.46, 0.28])
    write_png(folder / "wear.png", (0.35 + 0.08 * grain)[..., None] * np.ones(3))

    across = 4 * u + np.floor(12 * v) / 2
    height = np.minimum(np.minimum(3 * abs(np.sin(np.pi * across)), abs(np.sin(12 * np.pi * v))), 0.3) / 0.3
    clay = (0.9 + 0.1 * np.sin(5 * (np.floor(across) % 4) + 11 * np.floor(12 * v)))[..., None] * [0.66, 0.36, 0.27]
    write_png(folder / "bricks.png", np.where(height[..., None] < 0.6, 0.7, clay))
    down, right = np.gradient(4 * height)
    normals = np.stack([-right, down, np.ones_like(u)], -1)
    write_png(folder / "mortar.png", 0.5 + 0.5 * normals / np.linalg.norm(normals, axis=-1, keepdims=True))


def interior(path: Path) -> None:
    """A room of textured pbr materials, lit by a lamp and by sun and sky through a window."""

    def vase(u: Grid, v: Grid) -> list[Grid]:
        radius = 0.09 + 0.06 * np.sin(5.5 * v) + 0.004 * np.cos(32 * np.pi * u)
        return [radius * np.sin(2 * np.pi * u), 0.5 * v, radius * np.cos(2 * np.pi * u)]

    write_room_textures(path.parent)
    write_ply(path.parent / "vase.ply", [surface(vase, 192, 96)])
    bricks, mortar = ({"image": name, "scale": [4, 2]} for name in ("bricks.png", "mortar.png"))
    materials = {
        "floor": pbr(base_color_texture={"image": "wood.png", "scale": 3}, roughness_texture="wear.png"),
        "bricks": pbr(base_color_texture=bricks, normal_texture=mortar, roughness=0.9),
        "plaster": pbr(base_color=[0.8, 0.78, 0.72], roughness=0.8),
        "rug": pbr(base_color_texture={"checker": [[0.05, 0.1, 0.25], [0.6, 0.55, 0.45]]}, sheen_color=0.3),
        "lacquer": pbr(base_color=[0.12, 0.05, 0.02], roughness=0.5, clearcoat=1),
        "velvet": pbr(base_color=[0.02, 0.15, 0.08], sheen_color=[0.3, 0.7, 0.5], sheen_roughness=0.4),
        "brass": pbr(base_color=[0.9, 0.7, 0.35], metallic=1, roughness=0.3, anisotropy_strength=0.6),
        "glaze": pbr(base_color=[0.1, 0.25, 0.6], roughness=0.1),
        "crystal": pbr(transmission=1, thickness=1, roughness=0),
        "lamp": pbr(base_color=0, emission=[30, 24, 16]),
    }
    objects = [
        quad([-3, 0, 4], [6, 0, 0], [0, 0, -7], "floor"),
        quad([-3, 3, -3], [6, 0, 0], [0, 0, 7], "plaster"),
        quad([-3, 0, -3], [6, 0, 0], [0, 3, 0], "bricks"),
        quad([3, 0, 4], [-6, 0, 0], [0, 3, 0], "plaster"),
        quad([3, 0, -3], [0, 0, 7], [0, 3, 0], "plaster"),
        *(block([-3, y, 0.5], [0.2, 0.9, 7], "plaster") for y in (0.4, 2.9)),
        *(block([-3, 1.65, z], [0.2, 1.6, width], "plaster") for z, width in [(-2.6, 0.8), (-0.6, 0.1), (2.5, 3)]),
        quad([-1.6, 0.01, 1], [3.2, 0, 0], [0, 0, -2.4], "rug"),
        block([0, 0.7, -0.2], [1.8, 0.06, 0.9], "lacquer"),
        *(block([x, 0.34, z], [0.06, 0.68, 0.06], "brass") for x in (-0.8, 0.8) for z in (-0.55, 0.15)),
        block([0.4, 0.22, -2.4], [2.8, 0.44, 0.9], "velvet"),
        *(
            {"shape": "capsule", "start": [-0.9, y, z], "end": [1.7, y, z], "radius": 0.22, "material": "velvet"}
            for y, z in [(0.6, -2.7), (0.9, -2.75)]
        ),
        {"shape": "mesh", "file": "vase.ply", "translate": [-0.5, 0.73, -0.2], "material": "glaze"},
        {"shape": "mesh", "file": "vase.ply", "scale": 2.5, "translate": [-2.1, 0, -2.3], "material": "brass"},
        sphere([0.4, 0.88, -0.1], 0.15, "crystal"),
        sphere([1, 2.5, -0.8], 0.15, "lamp"),
    ]
    write_scene(
        path,
        render=SETTINGS,
        camera={"position": [1.8, 1.5, 3.4], "look_at": [-0.4, 1.1, -1], "fov": 45},
        environment={"color": [2.4, 2.8, 3.4]},
        materials=materials,
        objects=objects,
        lights=[{"type": "sun", "direction": [1, -0.6, -0.15], "irradiance": [9, 8, 6.5], "angle": 1}],
    )


def under_the_sun(path: Path, camera: Table, **sections: Table | list[Table]) -> None:
    sun = {"type": "sun", "direction": [1, -0.9, -0.3], "irradiance": [3, 2.8, 2.4], "angle": 2}
    write_scene(path, render=SETTINGS, camera=camera, environment={"color": [0.4, 0.5, 0.7]}, **sections, lights=[sun])


def particles(path: Path, count: int = 1_000_000) -> None:
    """A spiral of a million spheres, each with its own radius and colour."""
    dice = np.random.default_rng(3)
    reach = np.sqrt(dice.uniform(0, 1, count))
    angle = 2 * np.pi / 3 * dice.integers(3, size=count) + 5 * reach + dice.normal(0, 0.25, count)
    height = dice.normal(0, 0.06, count) * (1.2 - reach)
    centers = np.stack([reach * np.cos(angle), height, reach * np.sin(angle)], 1)
    radii = dice.uniform(0.1, 0.3, count) / count ** (1 / 3)
    write_points(path.parent / "spiral.ply", centers, radius=radii, reach=reach)
    objects: list[Table] = [
        {"shape": "particles", "file": "spiral.ply", "color_by": "reach", "colormap": "plasma"},
        {"shape": "plane", "point": [0, -0.3, 0]},
    ]
    under_the_sun(path, {"position": [0, 1.3, 1.8], "look_at": [0, -0.15, 0], "fov": 36}, objects=objects)


def forest(path: Path) -> None:
    """4,096 instances of a tree of 12,256 triangles."""

    def trunk(u: Grid, v: Grid) -> list[Grid]:
        return [0.2 * (1 - v) * np.sin(2 * np.pi * u), 7 * v, 0.2 * (1 - v) * np.cos(2 * np.pi * u)]

    dice, leaves = np.random.default_rng(4), 12_000
    depth, angle = np.sqrt(dice.uniform(0, 1, leaves)), dice.uniform(0, 2 * np.pi, leaves)
    reach = 1.8 * depth * (0.4 + 0.6 * (7 * depth % 1)) * np.sqrt(dice.uniform(0, 1, leaves))
    stalks = np.stack([reach * np.cos(angle), 7.2 - 5.6 * depth, reach * np.sin(angle)], 1)
    corners = stalks.repeat(3, 0) + dice.normal(0, 0.06, (3 * leaves, 3))
    write_ply(path.parent / "crown.ply", [(corners, np.arange(3 * leaves).reshape(-1, 3))])
    write_ply(path.parent / "trunk.ply", [surface(trunk, 16, 8)])

    greens = {f"green{index}": diffuse([0.05 + 0.05 * index, 0.2 + 0.03 * index, 0.04]) for index in range(4)}
    materials = greens | {"bark": diffuse([0.2, 0.12, 0.07]), "ground": diffuse([0.25, 0.22, 0.1])}
    objects: list[Table] = [{"shape": "plane", "material": "ground"}]
    for index in range(64 * 64):
        x, z = 4 * (np.array(divmod(index, 64)) - 32 + dice.uniform(0, 0.9, 2))
        place = {"scale": dice.uniform(0.7, 1.4), "rotate": [0, dice.uniform(0, 360), 0], "translate": [x, 0, z]}
        for file, material in ("crown.ply", f"green{dice.integers(4)}"), ("trunk.ply", "bark"):
            objects.append({"shape": "mesh", "file": file, "shading": "flat", "material": material, **place})
    camera = {"position": [10, 22, 120], "look_at": [0, 0, 65], "fov": 40}
    under_the_sun(path, camera, materials=materials, objects=objects)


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
    "interior": Recipe(interior),
    "particles": Recipe(particles),
    "forest": Recipe(forest),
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
