#!/usr/bin/env python3
"""Makes the stored pictures of this folder with other renderers, and the small files that their scenes read.

    make.py mitsuba [NAME...]   needs numpy and mitsuba==3.9.1
    make.py cycles              needs numpy and bpy==5.0.1
"""

import importlib
import json
import math
import struct
import sys
import tomllib
import zlib
from base64 import b64encode
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

HERE = Path(__file__).resolve().parent
PARTS = HERE / "mitsuba" / "parts"
SAMPLES = 1024
MEDIA = ("medium-fog", "medium-in-glass", "medium-grid", "medium-around")
# Light samples do not pass clear sheets in Mitsuba, so the floor below them is noisy. So are its media.
MORE_SAMPLES = {"thin-dielectric": 32 * SAMPLES} | dict.fromkeys(MEDIA, 8 * SAMPLES)

Array = NDArray[Any]


def grid(columns: int, rows: int) -> tuple[Array, Array]:
    """The middles of the cells of the unit square."""
    across, down = np.meshgrid((np.arange(columns) + 0.5) / columns, (np.arange(rows) + 0.5) / rows)
    return across, down


def patch(columns: int, rows: int, turn: float, tilt: float) -> tuple[Array, Array, Array]:
    """Positions, coordinates and triangles of a part of the unit sphere, which faces +Z."""
    u, v = (values.ravel() for values in np.meshgrid(np.linspace(0, 1, columns + 1), np.linspace(0, 1, rows + 1)))
    around, up = (u - 0.5) * turn, (v - 0.5) * tilt
    positions = np.stack([np.sin(around) * np.cos(up), np.sin(up), np.cos(around) * np.cos(up)], -1)
    firsts = [row * (columns + 1) + column for row in range(rows) for column in range(columns)]
    halves = [(0, 1, columns + 2), (0, columns + 2, columns + 1)]
    return positions, np.stack([u, v], -1), np.array([np.add(first, half) for first in firsts for half in halves])


def write_meshes() -> None:
    positions, uvs, triangles = patch(4, 4, 2.6, 2.6)
    lines = [f"v {x:.5f} {y:.5f} {z:.5f}" for x, y, z in positions] + [f"vt {u} {v}" for u, v in uvs]
    lines += ["f " + " ".join(f"{corner + 1}/{corner + 1}" for corner in triangle) for triangle in triangles]
    (PARTS / "dome.obj").write_text("\n".join(lines) + "\n")

    lines = ["ply", "format ascii 1.0", f"element vertex {len(positions)}"]
    lines += [f"property float {name}" for name in "xyzuv"]
    lines += [f"element face {len(triangles)}", "property list uchar int vertex_indices", "end_header"]
    lines += [" ".join(f"{number:.5f}" for number in vertex) for vertex in np.hstack([positions, uvs])]
    (PARTS / "dome.ply").write_text("\n".join(lines + [f"3 {a} {b} {c}" for a, b, c in triangles]) + "\n")

    def serialized(scale: float) -> bytes:
        head = struct.pack("<I5sQQ", 0x1003, b"dome", len(positions), len(triangles))
        floats = b"".join(part.astype("<f4").tobytes() for part in (positions * scale, positions, uvs))
        return struct.pack("<HH", 0x041C, 4) + zlib.compress(head + floats + triangles.astype("<u4").tobytes())

    first = serialized(0.1)
    (PARTS / "dome.serialized").write_bytes(first + serialized(1) + struct.pack("<QQI", 0, len(first), 2))


def write_images(mi: Any) -> None:
    u, v = grid(32, 32)
    hills = 0.5 + 0.45 * np.sin(2 * np.pi * u) * np.cos(3 * np.pi * v)
    normals = np.stack([0.5 * np.sin(2 * np.pi * u), 0.6 * (v - 0.2), np.ones_like(u)], -1)
    colors = np.array([[0.9, 0.2, 0.2], [0.2, 0.9, 0.2], [0.2, 0.2, 0.9], [0.9, 0.9, 0.9]])
    images = {
        "hills": np.stack([hills] * 3, -1),
        "shallow": np.stack([0.03 + 0.25 * hills] * 3, -1),
        "normals": 0.5 + 0.5 * normals / np.linalg.norm(normals, axis=-1, keepdims=True),
        "quarters": colors[(u > 0.5) + 2 * (v > 0.5)],
    }
    for name, image in images.items():
        mi.Bitmap(np.round(255 * image).astype(np.uint8)).write(str(PARTS / f"{name}.png"))
    u, v = grid(64, 32)
    glow = 25 * np.exp(-((u - 0.62) ** 2 + (v - 0.3) ** 2 / 4) / 0.002)
    sky = np.stack([0.1 + 0.5 * u + glow, 0.3 + 0.8 * glow, 0.7 - 0.6 * v + 0.5 * glow], -1)
    mi.Bitmap(sky.astype(np.float32)).write(str(PARTS / "sky.exr"))


def write_grid() -> None:
    """A plume that leans and widens, so that each axis can be told from the others."""
    z, y, x = np.meshgrid(*[(np.arange(count) + 0.5) / count for count in (10, 16, 12)], indexing="ij")
    density = np.clip(1 - np.hypot(x - 0.3 - 0.3 * y, z - 0.6 + 0.2 * y) / (0.2 + 0.25 * y), 0, 1)
    header = struct.pack("<3sB5i6f", b"VOL", 3, 1, 12, 16, 10, 1, 0, 0, 0, 1, 1, 1)
    (PARTS / "plume.vol").write_bytes(header + density.astype("<f4").tobytes())


def with_mitsuba(names: list[str]) -> None:
    mi: Any = importlib.import_module("mitsuba")
    mi.set_variant("scalar_rgb")
    write_meshes()
    write_images(mi)
    write_grid()
    for path in sorted(PARTS.parent.glob("*.xml")):
        if not names or path.stem in names:
            picture = np.array(mi.render(mi.load_file(str(path)), spp=MORE_SAMPLES.get(path.stem, SAMPLES)))
            mi.Bitmap(picture.astype(np.float16)).write(str(path.with_suffix(".exr")))


def write_balls(path: Path) -> None:
    """Six balls, one for each of the main kinds of glTF's material."""

    def material(color: list[float], metallic: float, roughness: float, **extensions: Any) -> dict[str, Any]:
        base = {"baseColorFactor": [*color, 1], "metallicFactor": metallic, "roughnessFactor": roughness}
        return {"pbrMetallicRoughness": base, "extensions": {f"KHR_materials_{k}": v for k, v in extensions.items()}}

    materials = [
        material([0.8, 0.2, 0.1], 0, 0.2),
        material([0.2, 0.5, 0.8], 0, 0.8),
        material([1, 0.8, 0.3], 1, 0.3),
        material([0.8, 0.8, 0.8], 1, 0.8),
        material([0.1, 0.4, 0.1], 0.5, 0.5, clearcoat={"clearcoatFactor": 1, "clearcoatRoughnessFactor": 0.1}),
        material([1, 1, 1], 0, 0.2, transmission={"transmissionFactor": 1}, volume={"thicknessFactor": 1}),
    ]
    positions, _, triangles = patch(32, 16, 2 * math.pi, math.pi)
    parts = [positions.astype("<f4").tobytes(), triangles.astype("<u2").tobytes()]
    data = b"".join(parts)
    ball = {"attributes": {"POSITION": 0, "NORMAL": 0}, "indices": 1}
    extent = {"min": [-1, -1, -1], "max": [1, 1, 1]}
    model = {
        "asset": {"version": "2.0"},
        "extensionsUsed": sorted({name for each in materials for name in each["extensions"]}),
        "scenes": [{"nodes": list(range(6))}],
        "nodes": [{"mesh": n, "translation": [2.1 * (n % 3 - 1), 1.05 - 2.1 * (n // 3), 0]} for n in range(6)],
        "meshes": [{"primitives": [ball | {"material": n}]} for n in range(6)],
        "materials": materials,
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": len(positions), **extent},
            {"bufferView": 1, "componentType": 5123, "type": "SCALAR", "count": triangles.size},
        ],
        "bufferViews": [{"buffer": 0, "byteOffset": n * len(parts[0]), "byteLength": len(parts[n])} for n in (0, 1)],
        "buffers": [{"byteLength": len(data), "uri": f"data:application/gltf-buffer;base64,{b64encode(data).decode()}"}],
    }
    path.write_text(json.dumps(model) + "\n")


def with_cycles() -> None:
    """The scene file's camera must look down -Z, which is Blender's +Y."""
    bpy: Any = importlib.import_module("bpy")
    path = HERE / "cycles" / "balls.toml"
    source = tomllib.loads(path.read_text())
    write_balls(path.with_suffix(".gltf"))
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.import_scene.gltf(filepath=str(path.with_suffix(".gltf")))
    bpy.ops.object.camera_add(location=(0, -source["camera"]["position"][2], 0), rotation=(math.pi / 2, 0, 0))
    scene = bpy.context.scene
    scene.camera = bpy.context.object
    scene.camera.data.sensor_fit, scene.camera.data.angle_y = "VERTICAL", math.radians(source["camera"]["fov"])

    scene.world = bpy.data.worlds.new("sky")
    nodes = scene.world.node_tree.nodes
    sky = nodes.new("ShaderNodeTexEnvironment")
    sky.image = bpy.data.images.load(str(path.parent / source["environment"]["image"]))
    scene.world.node_tree.links.new(sky.outputs["Color"], nodes["Background"].inputs["Color"])

    unbiased = {"use_denoising": False, "use_adaptive_sampling": False, "sample_clamp_indirect": 0, "blur_glossy": 0}
    bounces = {f"{kind}_bounces": 64 for kind in ("max", "diffuse", "glossy", "transmission")}
    for key, value in (unbiased | bounces | {"samples": SAMPLES, "pixel_filter_type": "BOX"}).items():
        setattr(scene.cycles, key, value)
    output = scene.render
    output.engine, output.filepath = "CYCLES", str(path.with_suffix(".exr"))
    output.resolution_x, output.resolution_y = source["render"]["width"], source["render"]["height"]
    output.image_settings.file_format, output.image_settings.color_mode = "OPEN_EXR", "RGB"
    output.image_settings.color_depth = "16"
    for stamp in (name for name in dir(output) if name.startswith("use_stamp")):
        setattr(output, stamp, False)
    bpy.ops.render.render(write_still=True)


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["mitsuba", *names]:
            with_mitsuba(names)
        case ["cycles"]:
            with_cycles()
        case _:
            raise SystemExit(__doc__)
