"""Shapes, for `Scene.add`."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arrays import floats, indices, linear, numbers, reflectances, vector, with_alpha

ORIGIN = (0, 0, 0)
UP = (0, 1, 0)


def _tints(colors: ArrayLike) -> NDArray[np.float32]:
    return linear(reflectances("colors", numbers("colors", colors, (None, 3), (None, 4))))


class Shape:
    """Geometry alone. It holds a copy of its arrays, which all the objects made of it share."""

    _native: _native.Shape
    _has_colors = False


class Sphere(Shape):
    """An exact sphere."""

    def __init__(self, center: ArrayLike = ORIGIN, radius: float = 1) -> None:
        self._native = _native.Shape.sphere(vector("center", center), radius)


class Box(Shape):
    """A box along the axes. `size` is one edge length, or three."""

    def __init__(self, center: ArrayLike = ORIGIN, size: ArrayLike = 1) -> None:
        edges = np.broadcast_to(numbers("size", size, (), (3,)), 3)
        self._native = _native.Shape.cuboid(vector("center", center), vector("size", edges))


class Plane(Shape):
    """An endless plane through `point`, whose front faces `normal`."""

    def __init__(self, point: ArrayLike = ORIGIN, normal: ArrayLike = UP) -> None:
        self._native = _native.Shape.plane(vector("point", point), vector("normal", normal))


class Quad(Shape):
    """The parallelogram with the edges `u` and `v` from `corner`. Its front faces their cross product."""

    def __init__(self, corner: ArrayLike, u: ArrayLike, v: ArrayLike) -> None:
        self._native = _native.Shape.quad(vector("corner", corner), vector("u", u), vector("v", v))


class Disk(Shape):
    """A flat disk, whose front faces `normal`."""

    def __init__(self, center: ArrayLike = ORIGIN, normal: ArrayLike = UP, radius: float = 1) -> None:
        self._native = _native.Shape.disk(vector("center", center), vector("normal", normal), radius)


class Capsule(Shape):
    """Every point within `radius` of the segment from `start` to `end`."""

    def __init__(self, start: ArrayLike, end: ArrayLike, radius: float) -> None:
        self._native = _native.Shape.capsule(vector("start", start), vector("end", end), radius)


class Mesh(Shape):
    """Triangles over shared vertices. The front is where the corners run counter-clockwise.

    Args:
        positions: The vertices, (n, 3).
        faces: Indices into them, from 0: (m, 3) for triangles, or (m, 4) for quads, which become two each.
        normals: Shading normals, (n, 3). Without them or `smooth`, the mesh is shaded flat.
        smooth: Computes the normals. A number keeps the edges sharp that bend by more degrees.
        uvs: Texture coordinates, (n, 2), with (0, 0) at the top left of an image.
        colors: (n, 3) or (n, 4). Floats are linear and bytes are sRGB. They multiply the material's colour.
    """

    def __init__(
        self,
        positions: ArrayLike,
        faces: ArrayLike,
        *,
        normals: ArrayLike | None = None,
        smooth: bool | float = False,
        uvs: ArrayLike | None = None,
        colors: ArrayLike | None = None,
    ) -> None:
        if smooth and normals is not None:
            raise _native.InputError("`smooth` computes normals, so leave out either it or `normals`")
        corners = indices("faces", faces, (None, 3), (None, 4))
        tints = None if colors is None else with_alpha(_tints(colors))
        self._has_colors = colors is not None
        self._native = _native.Shape.mesh(
            floats("positions", positions, np.float64, (None, 3)),
            corners if corners.shape[1] == 3 else np.ascontiguousarray(corners[:, [0, 1, 2, 0, 2, 3]]),
            floats("normals", normals, np.float32, (None, 3)),
            floats("uvs", uvs, np.float32, (None, 2)),
            floats("colors", tints, np.float32),
            180 if smooth is True else smooth or None,
        )


class Particles(Shape):
    """Many spheres as one object, which costs far less than an object for each.

    Args:
        centers: (n, 3).
        radius: One for all, or (n,).
        colors: (n, 3), or (n, 4) with an alpha that is ignored. Floats are linear and bytes are sRGB. They multiply
            the material's colour.
        bonds: Pairs of indices, (m, 2), that are joined by rods.
        bond_radius: That of the rods. By default it is half of the least radius.
    """

    def __init__(
        self,
        centers: ArrayLike,
        radius: ArrayLike,
        *,
        colors: ArrayLike | None = None,
        bonds: ArrayLike | None = None,
        bond_radius: float | None = None,
    ) -> None:
        radii = floats("radius", radius, np.float32, (), (None,))
        tints = None if colors is None else _tints(colors)[:, :3]
        self._has_colors = colors is not None
        self._native = _native.Shape.particles(
            floats("centers", centers, np.float64, (None, 3)),
            radii,
            floats("colors", tints, np.float32),
            indices("bonds", np.empty((0, 2)) if bonds is None else bonds, (None, 2)),
            float(radii.min(initial=np.inf)) / 2 if bond_radius is None else bond_radius,
        )
