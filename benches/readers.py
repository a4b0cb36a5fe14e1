#!/usr/bin/env python3
"""Measure each reader at a usual size and at ten times that, and print a Markdown table. Needs numpy and GNU time."""

import argparse
import json
import math
import struct
import subprocess
import tempfile
import zlib
from collections.abc import Callable
from pathlib import Path

import numpy as np

from scenes import Mesh, write_ply

# A writer takes a path and a count, and returns the arguments that make Raylume read the file.
Writer = Callable[[Path, int], list[str]]


def terrain(triangles: int) -> Mesh:
    side = math.isqrt(triangles // 2) + 1
    x, z = (axis.ravel() for axis in np.meshgrid(np.arange(side), np.arange(side)))
    first = np.flatnonzero((x < side - 1) & (z < side - 1))[:, None]
    faces = (first + [0, side, 1, 1, side, side + 1]).reshape(-1, 3)
    return np.stack([x, np.sin(x / 9) * np.cos(z / 7), z], axis=1).astype("<f4"), faces


def lines(pattern: str, rows: np.typing.ArrayLike) -> str:
    table = np.asarray(rows)
    return pattern * len(table) % tuple(table.ravel().tolist())


def info(path: Path, contents: str | bytes) -> list[str]:
    path.write_bytes(contents.encode() if isinstance(contents, str) else contents)
    return ["info", str(path)]


def scene(path: Path, count: int) -> list[str]:
    return info(path, lines("[[objects]]\nshape = 'sphere'\ncenter = [%.3f, %.3f, %.3f]\n", terrain(2 * count)[0]))


def glb(path: Path, count: int, nodes: int = 1) -> list[str]:
    points, faces = terrain(count)
    binary = points.tobytes() + faces.astype("<u4").tobytes()
    document = {
        "asset": {"version": "2.0"},
        "nodes": [{"mesh": 0, "translation": [node, 0, 0]} for node in range(nodes)],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
        "buffers": [{"byteLength": len(binary)}],
        "bufferViews": [{"buffer": 0, "byteLength": len(binary)}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": len(points)},
            {
                "bufferView": 0,
                "byteOffset": points.nbytes,
                "componentType": 5125,
                "type": "SCALAR",
                "count": faces.size,
            },
        ],
    }
    text = json.dumps(document).encode()
    text += b" " * (-len(text) % 4)
    header = struct.pack("<4sIII4s", b"glTF", 2, 28 + len(text) + len(binary), len(text), b"JSON")
    return info(path, header + text + struct.pack("<I4s", len(binary), b"BIN") + binary)


def obj(path: Path, count: int) -> list[str]:
    points, faces = terrain(count)
    return info(path, lines("v %.4f %.4f %.4f\n", points) + lines("f %d %d %d\n", faces + 1))


def mtl(path: Path, count: int) -> list[str]:
    numbers = np.arange(count)
    path.with_suffix(".mtl").write_text(lines("newmtl m%d\nKd 1 0.5 0\nNs 30\n", numbers))
    return info(path, f"mtllib {path.stem}.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\n" + lines("usemtl m%d\nf 1 2 3\n", numbers))


def binary_ply(path: Path, count: int) -> list[str]:
    write_ply(path, [terrain(count)])
    return ["info", str(path)]


def ply_header(encoding: str, vertices: int, faces: int) -> str:
    axes = "".join(f"property float {axis}\n" for axis in "xyz")
    lists = f"element face {faces}\nproperty list uchar int vertex_indices\n"
    return f"ply\nformat {encoding} 1.0\nelement vertex {vertices}\n{axes}{lists}end_header\n"


def text_ply(path: Path, count: int) -> list[str]:
    points, faces = terrain(count)
    body = lines("%.4f %.4f %.4f\n", points) + lines("3 %d %d %d\n", faces)
    return info(path, ply_header("ascii", len(points), len(faces)) + body)


def point_ply(path: Path, count: int) -> list[str]:
    points = terrain(2 * count)[0]
    return info(path, ply_header("binary_little_endian", len(points), 0).encode() + points.tobytes())


def binary_stl(path: Path, count: int) -> list[str]:
    points, faces = terrain(count)
    records = np.zeros(len(faces), [("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("spare", "<u2")])
    records["corners"] = points[faces]
    return info(path, bytes(80) + struct.pack("<I", len(faces)) + records.tobytes())


def text_stl(path: Path, count: int) -> list[str]:
    points, faces = terrain(count)
    facet = "facet normal 0 0 0\nouter loop\n" + "vertex %.3f %.3f %.3f\n" * 3 + "endloop\nendfacet\n"
    return info(path, "solid\n" + lines(facet, points[faces]) + "endsolid\n")


def xyz(path: Path, count: int) -> list[str]:
    return info(path, lines("%.4f %.4f %.4f\n", terrain(2 * count)[0]))


def pdb(path: Path, count: int) -> list[str]:
    atom = "ATOM      1  CA  ALA A   1    %8.3f%8.3f%8.3f  1.00 20.00           C\n"
    return [*info(path, lines(atom, 1.5 * terrain(2 * count)[0])), "--style", "ball-and-stick"]


def png(path: Path, count: int) -> list[str]:
    def chunk(kind: bytes, data: bytes) -> bytes:
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    side = math.isqrt(count)
    rows = np.random.default_rng(0).integers(0, 4, (side, 1 + 3 * side), np.uint8)
    header = chunk(b"IHDR", struct.pack(">IIBBBBB", side, side, 8, 2, 0, 0, 0))
    path.write_bytes(
        b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT", zlib.compress(rows.tobytes(), 1)) + chunk(b"IEND", b"")
    )
    return textured(path)


def textured(image: Path) -> list[str]:
    return info(image.with_suffix(".toml"), f"materials.m = {{ type = 'pbr', base_color_texture = '{image.name}' }}")


def rendered(program: Path) -> Writer:
    """Has Raylume itself write a picture of the sky."""

    def write(path: Path, count: int) -> list[str]:
        sky, side = path.with_name("sky.toml"), str(math.isqrt(count))
        sky.write_text("environment.gradient = { bottom = 0.1, top = [0.4, 0.5, 0.8] }")
        flags = ["--device", "cpu", "--samples", "1", "--width", side, "--height", side]
        flags += ["--part", "1/1"] if path.stem == "part" else []
        subprocess.run([program, "render", sky, "-o", path, *flags], check=True, capture_output=True)
        if path.stem == "part":
            return ["merge", str(path), "-o", str(path.with_suffix(".hdr"))]
        return textured(path) if path.suffix == ".jpg" else ["info", str(sky), "--environment", str(path)]

    return write


def measure(program: Path, arguments: list[str]) -> tuple[float, float]:
    """Processor seconds and peak MiB."""
    command = ["/usr/bin/time", "-f", "%U %S %M", str(program), *arguments]
    report = subprocess.run(command, check=True, capture_output=True, text=True).stderr
    user, system, peak = map(float, report.splitlines()[-1].split())
    return user + system, peak / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="the raylume binary")
    parser.add_argument("--only", default="", help="only the readers whose name has this in it")
    options = parser.parse_args()
    picture = rendered(options.program)
    readers: list[tuple[str, str, Writer, int, str]] = [
        ("Scene file", "a.toml", scene, 20_000, "objects"),
        ("GLB", "a.glb", glb, 500_000, "triangles"),
        ("GLB", "a.glb", lambda path, count: glb(path, 2, count), 20_000, "nodes"),
        ("OBJ", "a.obj", obj, 200_000, "triangles"),
        ("OBJ with MTL", "a.obj", mtl, 5_000, "materials"),
        ("Binary PLY", "a.ply", binary_ply, 200_000, "triangles"),
        ("Text PLY", "a.ply", text_ply, 200_000, "triangles"),
        ("Binary STL", "a.stl", binary_stl, 200_000, "triangles"),
        ("Text STL", "a.stl", text_stl, 50_000, "triangles"),
        ("Point PLY", "a.ply", point_ply, 200_000, "points"),
        ("XYZ", "a.xyz", xyz, 200_000, "points"),
        ("PDB, with bonds", "a.pdb", pdb, 50_000, "atoms"),
        ("PNG", "a.png", png, 2_000_000, "texels"),
        ("JPEG", "a.jpg", picture, 1_000_000, "texels"),
        ("HDR", "a.hdr", picture, 1_000_000, "texels"),
        ("EXR", "a.exr", picture, 1_000_000, "texels"),
        ("Part, merged", "part.exr", picture, 500_000, "pixels"),
    ]
    print("| Reader | Usual size | Seconds | At 10 × | Peak MiB | At 10 × |\n|---|---|---|---|---|---|")
    for title, name, write, count, unit in readers:
        if options.only in title:
            with tempfile.TemporaryDirectory() as folder:
                usual, large = (
                    measure(options.program, write(Path(folder, name), size)) for size in (count, 10 * count)
                )
            figures = f"{usual[0]:.2f} | {large[0]:.2f} | {usual[1]:.0f} | {large[1]:.0f}"
            print(f"| {title} | {count:,} {unit} | {figures} |", flush=True)


if __name__ == "__main__":
    main()
