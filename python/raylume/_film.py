"""Finished pictures, as arrays."""

import json
import os
import tempfile
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, NamedTuple, NoReturn

import numpy as np
from numpy.typing import NDArray

from . import _native

NO_PASSES = "this film has no passes; render it with `passes=True`"


class Names(NamedTuple):
    """What a scene's parts are called. Whatever has no name has an empty one.

    Object N is `objects[N - 1]`, and material N is `materials[N - 1]`. The other lists are the choices for `load`.
    """

    objects: list[str]
    materials: list[str]
    cameras: list[str]
    variants: list[str]
    animations: list[str]


class Film:
    """A picture from `render`. Its arrays are indexed as [row, column], from the top left.

    With `passes=True`, `depth`, `position`, `normal`, `id` and `material` are ground truth: they describe the first
    surface through each pixel's centre, are the same for every seed and device, and are 0 where there is none.
    The numbers may shift when objects or materials are added or assigned, so keep `names` with them.
    Changing an array does not change what `save` writes.
    """

    def __init__(self, native: _native.Film) -> None:
        self._native = native
        self.width, self.height = native.size()

    @cached_property
    def color(self) -> NDArray[np.float32]:
        """Linear Rec. 709 radiance, rows × columns × 3. It is premultiplied by `alpha`."""
        return self._channels(self._native.color())

    @cached_property
    def alpha(self) -> NDArray[np.float32]:
        """Coverage, rows × columns. It is 1 everywhere unless the render is `transparent` or has a `background`."""
        return self._channels(self._native.alpha())[..., 0]

    @cached_property
    def srgb(self) -> NDArray[np.uint8]:
        """The picture as a PNG holds it, exposed and tone mapped: rows × columns × 4 bytes, with straight alpha."""
        return np.frombuffer(self._native.srgb8(), np.uint8).reshape(self.height, self.width, 4)

    @cached_property
    def depth(self) -> NDArray[np.float32]:
        """The distance to the first surface along the view axis, rows × columns."""
        return self._pass("depth")[..., 0].copy()

    @cached_property
    def position(self) -> NDArray[np.float32]:
        """The point on that surface, rows × columns × 3."""
        return self._pass("position")

    @cached_property
    def normal(self) -> NDArray[np.float32]:
        """Its unit normal on the camera's side, in the scene's axes, rows × columns × 3. It ignores normal maps."""
        return self._pass("surface_normal")

    @cached_property
    def id(self) -> NDArray[np.int32]:
        """The number of its object, from 1, rows × columns."""
        return self._pass("id")[..., 0].astype(np.int32)

    @cached_property
    def material(self) -> NDArray[np.int32]:
        """The number of its material, from 1, rows × columns."""
        return self._pass("material")[..., 0].astype(np.int32)

    @cached_property
    def albedo(self) -> NDArray[np.float32]:
        """A denoiser's guide: the mean colour of the first surface that is no mirror or clear glass."""
        return self._pass("albedo")

    @cached_property
    def guide_normal(self) -> NDArray[np.float32]:
        """A denoiser's guide: the mean shading normal of that surface. An EXR calls it `normal`."""
        return self._pass("normal")

    @cached_property
    def variance(self) -> NDArray[np.float32]:
        """The variance of each pixel's brightness, rows × columns."""
        return self._pass("variance")[..., 0].copy()

    @cached_property
    def names(self) -> Names:
        """The names behind the numbers in `id` and `material`."""
        names = json.loads(self._native.names())
        if names is None:
            raise _native.InputError(NO_PASSES)
        return Names(**names)

    @property
    def camera_to_world(self) -> NDArray[np.float64]:
        """The camera's pose, 4 × 4. As in OpenCV, its x is right, its y down and its z forward."""
        return np.array(self._calibration["camera_to_world"])

    @property
    def world_to_camera(self) -> NDArray[np.float64]:
        """The inverse of `camera_to_world`."""
        return np.array(self._calibration["world_to_camera"])

    @property
    def intrinsics(self) -> NDArray[np.float64]:
        """The 3 × 3 matrix from (x / z, y / z, 1) to pixels, or from (x, y, 1) if the camera is orthographic.

        The centre of the top left pixel is (0.5, 0.5).
        """
        return np.array(self._calibration["intrinsics"])

    @property
    def orthographic(self) -> bool:
        """Whether the camera's rays are parallel."""
        return bool(self._calibration["orthographic"])

    @property
    def exposure(self) -> float:
        """The stops by which `srgb` is brighter than `color`. Automatic exposure adds to them anew for each view."""
        return self._native.exposure()

    @property
    def samples(self) -> int:
        """The fewest samples that any pixel has."""
        return self._native.samples()

    @property
    def device(self) -> str:
        """The name of the device that rendered it."""
        return self._native.device()

    @property
    def render_seconds(self) -> float:
        """The time spent tracing, with all that is learnt ahead of the samples. A comparison's films have NaN."""
        return self._native.render_seconds

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a PNG, JPEG, EXR or HDR file, by the extension. Only an EXR holds the passes.

        The file appears whole or not at all, and never replaces one that the scene was read from.
        """
        self._native.save(path)

    def denoised(self, denoiser: Literal["builtin", "oidn"] | None = None) -> "Film":
        """A copy with less noise, of a film that has passes. By default it takes Open Image Denoise, if installed."""
        return Film(self._native.denoised(denoiser))

    def __array__(self, dtype: np.dtype[Any] | None = None, copy: bool | None = None) -> NDArray[Any]:
        return self.color.astype(dtype or np.float32, copy=bool(copy))

    def __reduce__(self) -> NoReturn:
        raise TypeError("a Film cannot be pickled or copied; pass on its arrays, or save it as an EXR")

    def __repr__(self) -> str:
        return f"<raylume.Film {self.width} × {self.height}, {self.samples} samples>"

    def _repr_png_(self) -> bytes:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "film.png")
            self.save(path)
            return path.read_bytes()

    @cached_property
    def _calibration(self) -> dict[str, Any]:
        return dict(json.loads(self._native.calibration()))

    def _channels(self, values: bytearray) -> NDArray[np.float32]:
        return np.frombuffer(values, np.float32).reshape(self.height, self.width, -1)

    def _pass(self, name: str) -> NDArray[np.float32]:
        values = self._native.layer(name)
        if values is None:
            raise _native.InputError(NO_PASSES)
        return self._channels(values)
