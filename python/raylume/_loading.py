"""Reading scenes and models."""

import os
from collections.abc import Sequence
from typing import Literal

from . import _native
from ._scene import Scene
from ._warnings import warn

File = str | os.PathLike[str]


def load(
    path: File,
    *,
    camera: str | int | None = None,
    azimuth: float | None = None,
    elevation: float | None = None,
    lighting: Literal["auto", "studio", "model"] = "auto",
    environment: File | None = None,
    floor: bool = False,
    transparent: bool = False,
    background: str | None = None,
    color: str | None = None,
    hide: str | Sequence[str] = (),
    variant: str | None = None,
    animation: str | int | None = None,
    up: Literal["y", "z"] | None = None,
    search_path: File | Sequence[File] = (),
    radius: float | None = None,
    style: Literal["auto", "cartoon", "space-filling", "ball-and-stick"] = "auto",
    color_by: str | None = None,
    colormap: str = "auto",
    color_range: tuple[float, float] | None = None,
    color_bar: bool = False,
    select: str | None = None,
    assembly: int | Literal["none"] | None = None,
    cell: bool | None = None,
    cut_away: Literal["corner", "x", "y", "z"] | None = None,
) -> Scene:
    """Read a scene (.toml, Mitsuba's .xml, .pbrt), or a model, which is then framed and lit.

    It reads all that the `raylume` command does, and each keyword is the flag of that name in `raylume render --help`.
    What is left out of the file gives a `RaylumeWarning`.

    Raises:
        InputError: The file is missing or wrong, or a keyword does not suit it.
    """
    options = dict(locals())
    options["camera"], options["animation"] = (None if name is None else str(name) for name in (camera, animation))
    options["assembly"] = None if assembly == "none" else assembly
    options["hide"] = [hide] if isinstance(hide, str) else list(hide)
    options["search_path"] = [search_path] if isinstance(search_path, str | os.PathLike) else list(search_path)
    scene = Scene._of(_native.load(path, options))
    warn(scene._summary()["warnings"])
    return scene
