"""A scene, and what can be changed in it or asked of it."""

import functools
import json
from collections.abc import Iterable
from dataclasses import astuple
from typing import Any, NamedTuple, Self, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arrays, _keys, _native
from ._film import Names
from ._parts import Camera, Environment, Light, Material, Medium
from ._settings import Settings
from ._shapes import Shape


class Hits(NamedTuple):
    """Where rays meet their first surface. For a miss, the distance is infinite and all else is 0.

    Attributes:
        distance: How far the ray has come.
        position: The point on the surface.
        normal: The unit normal on the side that the ray came from.
        id: The object's number, from 1.
        part: Which of its triangles or particles it is, from 0.
    """

    distance: NDArray[np.float64]
    position: NDArray[np.float64]
    normal: NDArray[np.float64]
    id: NDArray[np.int32]
    part: NDArray[np.int64]


@functools.cache
def _white() -> Material:
    return Material(color=1, name="default")


def _checked(key: str, value: object, kind: type) -> Any:
    if not isinstance(value, kind):
        raise TypeError(f"`{key}` must be a raylume.{kind.__name__}, not {type(value).__name__}")
    return value


class Scene:
    """Everything that a picture depends on. Space is right-handed, with +Y up.

    A new scene is framed automatically until it is given a camera, and lit by a studio until it is given an
    environment, a light or something that glows. `floor` lays a shadow catcher under its lowest object.

    Between pictures it keeps its trees, its shaders and its memory on the device, as far as changes leave them alone.
    """

    def __init__(self, *, floor: bool = False) -> None:
        self._native = _native.Scene(floor)
        self._environment: Environment | None = None
        self._native.set_environment(Environment(studio=True)._native)
        self._has_studio = True

    @classmethod
    def _of(cls, native: _native.Scene) -> Self:
        scene = object.__new__(cls)
        scene._native, scene._environment, scene._has_studio = native, None, False
        return scene

    def add(
        self,
        shape: Shape,
        material: Material | None = None,
        *,
        medium: Medium | None = None,
        name: str = "",
        transform: ArrayLike | None = None,
    ) -> int:
        """Add an object, and return its number in `Film.id`.

        Args:
            shape: Adding one many times costs little memory.
            material: By default it is matte, in the shape's colours or else light grey. With a `medium` there is then
                no surface at all.
            medium: Fills the space behind the shape's front.
            name: For `names`, and for the methods that change an object.
            transform: A 4 × 4 matrix with the translation in its last column, or its first 3 × 4 or 3 × 3.
        """
        if _checked("shape", shape, Shape)._has_colors and material is None and medium is None:
            material = _white()
        number = self._native.add(
            shape._native,
            name,
            _arrays.affine("transform", transform),
            None if material is None else _checked("material", material, Material)._native,
            None if medium is None else _checked("medium", medium, Medium)._native,
        )
        self._note_glow(material)
        return number

    def set_transform(self, object: int | str, transform: ArrayLike) -> None:
        """Place the object of this number, or all of this name.

        The matrix replaces the last one. For an object from a file, it comes on top of where the file, or
        its animation, put it.
        """
        self._native.set_transform(object, _arrays.affine("transform", transform))

    def assign(self, object: int | str, material: Material) -> None:
        """Give another material to the object of this number, or to all of this name."""
        self._native.assign(object, _checked("material", material, Material)._native)
        self._note_glow(material)

    def material(self, material: int | str | Material) -> Material:
        """The material of this number or name as it now stands, or what has become of one that was added."""
        return Material._of(self._native.material(material._native if isinstance(material, Material) else material))

    def set_material(self, material: int | str | Material, /, **keys: object) -> None:
        """Change keys of that material on every object that has it. With a `type`, the other keys start afresh."""
        self._native.set_material(
            material._native if isinstance(material, Material) else material, _keys.material_table(keys)
        )
        if self._has_studio:
            self._note_glow(self.material(material))

    @property
    def camera(self) -> Camera:
        """The camera. Where the scene is framed automatically, it is the one for the size in `settings`."""
        return Camera(*self._native.camera())

    @camera.setter
    def camera(self, camera: Camera) -> None:
        self._native.set_camera(astuple(_checked("camera", camera, Camera)))

    def frame(self, *, azimuth: float | None = None, elevation: float | None = None) -> None:
        """Have the camera frame the scene from a direction, in degrees. Azimuth 0 is +Z, and 90 is +X."""
        self._native.frame_from(azimuth, elevation)

    @property
    def lights(self) -> tuple[Light, ...]:
        """The point, spot and sun lights. Assign a list to replace them."""
        return tuple(Light._of(light) for light in self._native.lights())

    @lights.setter
    def lights(self, lights: Iterable[Light]) -> None:
        natives = [_checked("lights", light, Light)._native for light in lights]
        self._native.set_lights(natives)
        if natives:
            self._leave_studio()

    @property
    def environment(self) -> Environment | None:
        """The environment that was last assigned, or None while the scene has its own."""
        return self._environment

    @environment.setter
    def environment(self, environment: Environment) -> None:
        self._native.set_environment(_checked("environment", environment, Environment)._native)
        self._environment, self._has_studio = environment, False

    @property
    def settings(self) -> Settings:
        """A copy of the settings that `render` starts from."""
        settings: Settings = json.loads(self._native.settings())
        return settings

    def configure(self, **settings: Unpack[Settings]) -> None:
        """Change the settings for all later pictures."""
        self._native.configure(_keys.table(settings))

    @property
    def names(self) -> Names:
        """What its objects, its materials and its file's choices are called."""
        return Names(**json.loads(self._native.names()))

    @property
    def bounds(self) -> NDArray[np.float64] | None:
        """The lowest and highest corner of the box around everything but planes, 2 × 3, if there is anything."""
        corners = self._summary()["bounds"]
        return None if corners is None else np.array(corners)

    @property
    def file_to_world(self) -> NDArray[np.float64]:
        """From the axes of its file to the scene's, 4 × 4. It is the identity unless a model was stood upright."""
        return np.array(self._summary()["file_to_world"])

    @property
    def notes(self) -> list[str]:
        """What was chosen automatically when it was loaded."""
        return list(self._summary()["notes"])

    def frame_count(self, fps: float = 24) -> int:
        """How many frames its animation has. A still has 1."""
        return self._native.frame_count(fps)

    def cast(self, origins: ArrayLike, directions: ArrayLike) -> Hits:
        """Cast rays on the CPU. Both arrays end in 3 and are broadcast together; glass and cut-outs stop a ray too."""
        given = [_arrays.numbers("origins", origins), _arrays.numbers("directions", directions)]
        shapes = f"{given[0].shape} and {given[1].shape}"
        if any(array.shape[-1:] != (3,) for array in given):
            raise _native.InputError(f"the shapes of `origins` and `directions` must end in 3, not {shapes}")
        try:
            starts, ways = (np.ascontiguousarray(array, np.float64) for array in np.broadcast_arrays(*given))
        except ValueError:
            raise _native.InputError(f"`origins` and `directions` do not fit together: {shapes}") from None
        hits = np.frombuffer(self._native.cast(starts, ways)).reshape(*starts.shape[:-1], 9)
        numbers, parts = hits[..., 7].astype(np.int32), hits[..., 8].astype(np.int64)
        return Hits(hits[..., 0], hits[..., 1:4], hits[..., 4:7], numbers, parts)

    def __copy__(self) -> Self:
        scene = self._of(self._native.copy())
        scene._environment, scene._has_studio = self._environment, self._has_studio
        return scene

    def __deepcopy__(self, memo: object) -> Self:
        return self.__copy__()

    def __repr__(self) -> str:
        summary = self._summary()
        counts = ", ".join(f"{key}={summary[key]}" for key in ("objects", "triangles", "spheres", "lights"))
        return f"<raylume.Scene {counts}>"

    def _summary(self) -> dict[str, Any]:
        return dict(json.loads(self._native.summary()))

    def _note_glow(self, material: Material | None) -> None:
        if self._has_studio and material is not None and np.any(material.keys["emission"]):
            self._leave_studio()

    def _leave_studio(self) -> None:
        if self._has_studio:
            self._native.set_environment(Environment()._native)
            self._has_studio = False
