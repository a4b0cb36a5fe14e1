#!/usr/bin/env python3
"""Measure each reader at a usual size and at ten times that, and print a Markdown table. Needs numpy and GNU time."""

import argparse
import gzip
import json
import math
import struct
import subprocess
import tempfile
import zipfile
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


def cif(path: Path, count: int) -> list[str]:
    """Helices of alpha carbons, which are drawn as cartoons."""
    tags = ["type_symbol", "label_atom_id", "label_comp_id", "label_seq_id", "Cartn_x", "Cartn_y", "Cartn_z"]
    residue = np.arange(count)
    turn, helix = np.radians(100 * residue), residue // 50
    x, y = 2.3 * np.cos(turn) + 12 * (helix % 64), 2.3 * np.sin(turn) + 12 * (helix // 64)
    rows = lines("C CA ALA %d %.3f %.3f %.3f\n", np.stack([residue, x, y, 1.5 * (residue % 50)], axis=1))
    return info(path, "data_a\nloop_\n" + "".join(f"_atom_site.{tag}\n" for tag in tags) + rows)


def sdf(path: Path, count: int) -> list[str]:
    points = terrain(2 * count)[0]
    numbers = np.arange(1, len(points) + 1)
    atoms = lines("M  V30 %d C %.4f %.4f %.4f 0\n", np.column_stack([numbers, 1.5 * points]))
    bonds = lines("M  V30 %d 1 %d %d\n", np.column_stack([numbers[:-1], numbers[:-1], numbers[1:]]))
    blocks = f"M  V30 BEGIN ATOM\n{atoms}M  V30 END ATOM\nM  V30 BEGIN BOND\n{bonds}M  V30 END BOND\n"
    return info(path, f"a\n\n\n  0  0  0     0  0            999 V3000\n{blocks}M  END\n")


def gro(path: Path, count: int) -> list[str]:
    points = 0.3 * terrain(2 * count)[0]
    rows = np.column_stack([np.arange(len(points)) % 100_000, points])
    return info(path, f"a\n{len(points)}\n" + lines("%5dSOL     OW    1%8.3f%8.3f%8.3f\n", rows) + "500 1 500\n")


def dump(path: Path, count: int) -> list[str]:
    side = round(count ** (1 / 3))
    points = np.indices((side,) * 3).reshape(3, -1).T + np.random.default_rng(0).random((side**3, 3)) / 4
    numbers = np.arange(len(points))
    header = f"ITEM: TIMESTEP\n0\nITEM: NUMBER OF ATOMS\n{len(points)}\nITEM: BOX BOUNDS pp pp pp\n" + f"0 {side}\n" * 3
    rows = lines("%d %d %.4f %.4f %.4f\n", np.column_stack([numbers + 1, numbers % 3 + 1, points]))
    text = f"{header}ITEM: ATOMS id type x y z\n{rows}".encode()
    return info(path, gzip.compress(text, 1) if path.suffix == ".gz" else text)


def threemf(path: Path, count: int) -> list[str]:
    points, faces = terrain(count)
    vertices = lines('<vertex x="%.3f" y="%.3f" z="%.3f"/>\n', points)
    triangles = lines('<triangle v1="%d" v2="%d" v3="%d"/>\n', faces)
    mesh = f'<object id="1"><mesh><vertices>{vertices}</vertices><triangles>{triangles}</triangles></mesh></object>'
    model = '<model xmlns="http://schemas.microsoft.com/3dmanufacturing/core/2015/02">'
    model += f'<resources>{mesh}</resources><build><item objectid="1"/></build></model>'
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as package:
        package.writestr("3D/3dmodel.model", model)
    return ["info", str(path)]


def usda(path: Path, count: int) -> list[str]:
    points, faces = terrain(count)
    lists = {
        "point3f[] points": lines("(%.3f, %.3f, %.3f), ", points),
        "int[] faceVertexCounts": "3, " * len(faces),
        "int[] faceVertexIndices": lines("%d, %d, %d, ", faces),
    }
    body = "".join(f"{name} = [{values[:-2]}]\n" for name, values in lists.items())
    return info(path, f'#usda 1.0\ndef Mesh "a" {{\n{body}}}\n')


def ktx2(path: Path, count: int) -> list[str]:
    """Plain sRGB texels, with alpha."""
    side = math.isqrt(count)
    texels = np.random.default_rng(0).bytes(4 * side * side)
    header = b"\xabKTX 20\xbb\r\n\x1a\n" + struct.pack("<13I2Q", 43, 1, side, side, 0, 0, 1, 1, 0, 104, 28, 0, 0, 0, 0)
    description = struct.pack("<IIHH4B12x", 28, 0, 2, 24, 1, 1, 2, 0)
    path.write_bytes(header + struct.pack("<3Q", 132, len(texels), len(texels)) + description + texels)
    return textured(path)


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
        ("mmCIF, as a cartoon", "a.cif", cif, 2_000, "residues"),
        ("SDF", "a.sdf", sdf, 100_000, "atoms"),
        ("GRO", "a.gro", gro, 200_000, "atoms"),
        ("LAMMPS dump", "a.dump", dump, 216_000, "atoms"),
        ("LAMMPS dump, gzipped", "a.dump.gz", dump, 216_000, "atoms"),
        ("3MF", "a.3mf", threemf, 200_000, "triangles"),
        ("Text USD", "a.usda", usda, 100_000, "triangles"),
        ("KTX2", "a.ktx2", ktx2, 2_000_000, "texels"),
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
