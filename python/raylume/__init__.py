"""A GPU path tracer for any GPU, validated pixel by pixel by a CPU reference.

Make a `Scene` or `load` one, `render` it, and read the arrays of the `Film` or save it:

    import raylume

    scene = raylume.load("room.toml")
    film = raylume.render(scene, width=256, samples=64, passes=True)
    film.color, film.depth, film.normal, film.id
    film.save("room.png")
"""

from ._devices import DeviceInfo, devices
from ._film import Film, Names
from ._loading import load
from ._native import VERSION as __version__
from ._native import InputError, RenderError
from ._parts import Camera, Environment, Light, Material, Medium
from ._rendering import Comparison, compare, render
from ._scene import Hits, Scene
from ._settings import Settings
from ._shapes import Box, Capsule, Disk, Mesh, Particles, Plane, Quad, Shape, Sphere
from ._warnings import RaylumeWarning

__all__ = [
    "Box",
    "Camera",
    "Capsule",
    "Comparison",
    "DeviceInfo",
    "Disk",
    "Environment",
    "Film",
    "Hits",
    "InputError",
    "Light",
    "Material",
    "Medium",
    "Mesh",
    "Names",
    "Particles",
    "Plane",
    "Quad",
    "RaylumeWarning",
    "RenderError",
    "Scene",
    "Settings",
    "Shape",
    "Sphere",
    "__version__",
    "compare",
    "devices",
    "load",
    "render",
]
