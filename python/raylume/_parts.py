"""Cameras, materials, lights, environments and media. All but the camera take the keys of the scene file."""

import json
import os
from dataclasses import dataclass
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike

from . import _arrays, _keys, _native


@dataclass(frozen=True)
class Camera:
    """A thin-lens camera. `dataclasses.replace` gives a changed copy.

    Attributes:
        position: The centre of the lens.
        look_at: The point in the middle of the picture.
        up: The direction that appears upwards.
        fov: The vertical field of view, in degrees.
        aperture: The radius of the lens. Zero is a pinhole.
        focus_distance: Where things are sharp, along the view axis. None focuses on `look_at`.
        orthographic_height: Makes the rays parallel, with a view this tall.
    """

    position: ArrayLike
    look_at: ArrayLike = (0, 0, 0)
    up: ArrayLike = (0, 1, 0)
    fov: float = 40
    aperture: float = 0
    focus_distance: float | None = None
    orthographic_height: float | None = None

    def __post_init__(self) -> None:
        for key in ("position", "look_at", "up"):
            object.__setattr__(self, key, _arrays.vector(key, getattr(self, key)))

    @classmethod
    def from_matrix(cls, camera_to_world: ArrayLike, fov: float = 40) -> Self:
        """The camera with this pose, in the axes of `Film.camera_to_world`: x is right, y down and z forward."""
        pose = np.reshape(_arrays.affine("camera_to_world", camera_to_world), (4, 4))[:3]
        return cls(pose[:, 3], pose[:, 3] + pose[:, 2], -pose[:, 1], fov)


_KeyedNative = _native.Material | _native.Light


class _Keyed:
    """What can say its own keys."""

    _native: _KeyedNative

    @classmethod
    def _of(cls, native: _KeyedNative) -> Self:
        part = object.__new__(cls)
        part._native = native
        return part

    @property
    def keys(self) -> dict[str, Any]:
        """Its keys in a scene file and their values, but for textures."""
        return dict(json.loads(self._native.to_json()))

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(f'{key}={value!r}' for key, value in self.keys.items())})"


class Material(_Keyed):
    """What a surface does to light, by the keys of a scene file's `[materials.NAME]`.

        Material(color=[0.8, 0.1, 0.1], roughness=0.3)
        Material("metal", preset="gold", roughness=0.2)
        Material("glass", ior=1.33)
        Material(base_color_texture=pixels, name="label")

    Without a `type` it is matte, or a non-metal if it has a key that only "pbr" takes. A texture is a file's name, an
    array of rows × columns with 1, 3 or 4 channels, or a dict with either under "image" and further keys. Bytes are
    sRGB where they are colours, and floats are linear.
    """

    _native: _native.Material

    def __init__(
        self, type: Literal["diffuse", "metal", "glass", "pbr"] | None = None, *, name: str = "", **keys: object
    ) -> None:
        self._native = _native.Material(name).changed(_keys.material_table({"type": type, **keys}))

    def replace(self, **keys: object) -> Self:
        """A copy with these keys changed."""
        return self._of(self._native.changed(_keys.material_table(keys)))


class Light(_Keyed):
    """A light that is no object, by the keys of a scene file's `[[lights]]`.

    Light("point", position=[0, 3, 0], intensity=10)
    Light("spot", position=[0, 3, 0], direction=[0, -1, 0], angle=40, blend=0.2, intensity=10)
    Light("sun", direction=[-1, -2, -1], irradiance=3, angle=0.5)
    """

    _native: _native.Light

    def __init__(self, type: Literal["point", "spot", "sun"], **keys: object) -> None:
        self._native = _native.Light(_keys.table({"type": type, **keys}))

    def replace(self, **keys: object) -> Self:
        """A copy with these keys changed."""
        return self._of(_native.Light(_keys.table(self.keys | keys)))


class Environment:
    """The light from beyond all objects. Give one of the first five arguments; with none it is black.

    Args:
        color: The same radiance from all sides: one number, or three.
        gradient: The radiance from straight below and from straight above, under "bottom" and "top".
        image: An equirectangular map: an EXR or HDR file, or an array of rows × columns × 3.
        daylight: The sun and a clear sky: True, or a dict with any of "elevation", "azimuth" and "turbidity".
        studio: Soft boxes and a backdrop.
        strength: Multiplies the radiance.
        rotation: Turns it about +Y, in degrees.
    """

    def __init__(
        self,
        *,
        color: ArrayLike | None = None,
        gradient: dict[str, ArrayLike] | None = None,
        image: str | os.PathLike[str] | ArrayLike | None = None,
        daylight: bool | dict[str, float] = False,
        studio: bool = False,
        strength: float = 1,
        rotation: float = 0,
    ) -> None:
        is_array = not (image is None or isinstance(image, str | os.PathLike))
        sky = None if daylight is False else {} if daylight is True else daylight
        keys = {"color": color, "gradient": gradient, "daylight": sky, "studio": studio or None}
        if not is_array:
            keys_in_all = {**keys, "image": image, "strength": strength, "rotation": rotation}
            self._native = _native.Environment(_keys.table(keys_in_all))
        elif others := [key for key, value in keys.items() if value is not None]:
            raise _native.InputError(f"an environment cannot have both `image` and `{others[0]}`")
        else:
            texels = _arrays.linear(_arrays.numbers("image", image, (None, None, 3), (None, None, 4))[..., :3])
            self._native = _native.Environment.of_texels(texels.shape[1::-1], texels, strength, rotation)


class Medium:
    """Fog, smoke or juice, which fills a shape.

    Args:
        density: The extinction per unit of length: one number, or three.
        color: The share of that light which is scattered. The rest is absorbed.
        anisotropy: Henyey and Greenstein's g, from -0.99, backwards, to 0.99, forwards.
        grid: Multiplies the density: a .vdb or .vol file, or an array indexed as [x, y, z], which is stretched to the
            box around the shape.
        grid_name: Which of a .vdb file's grids.
        fit: Whether a file's grid is stretched too. By default it is, unless it lies within that box.
    """

    def __init__(
        self,
        density: ArrayLike = 1,
        color: ArrayLike = 1,
        *,
        anisotropy: float = 0,
        grid: str | os.PathLike[str] | ArrayLike | None = None,
        grid_name: str | None = None,
        fit: bool | None = None,
    ) -> None:
        keys = {"density": density, "color": color, "anisotropy": anisotropy, "grid_name": grid_name}
        if grid is None or isinstance(grid, str | os.PathLike):
            self._native = _native.Medium(_keys.table({**keys, "grid": grid, "fit": fit}), None)
        else:
            values = _arrays.numbers("grid", grid, (None, None, None))
            self._native = _native.Medium(_keys.table(keys), (values.shape, np.ascontiguousarray(values.T, np.float32)))
