"""Turns keyword arguments into a table of the scene file, so that both have one reader and the same checks."""

import json
import os
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _arrays, _native


def table(keys: Mapping[str, object]) -> _native.Keys:
    """A key whose value is None is left out."""
    images: list[tuple[str, int, int, NDArray[Any]]] = []

    def entries(keys: Mapping[str, object], owner: str = "") -> list[str]:
        given = ((key, value) for key, value in keys.items() if value is not None)
        return [f"{_quoted(key)} = {literal(owner if key == 'image' else key, value)}" for key, value in given]

    def literal(key: str, value: object) -> str:
        if isinstance(value, str | os.PathLike):
            return _quoted(os.fsdecode(value))
        if isinstance(value, Mapping):
            return "{" + ", ".join(entries(value, key)) + "}"
        if key.endswith("_texture"):
            texels = _texels(key, value)
            images.append((f"<array {len(images)}>", texels.shape[1], texels.shape[0], texels))
            return _quoted(images[-1][0])
        if isinstance(value, bool):
            return str(value).lower()
        if isinstance(value, int):
            return str(int(value))
        if isinstance(value, float):
            return repr(float(value))
        if isinstance(value, list | tuple):
            return "[" + ", ".join(literal(key, item) for item in value) + "]"
        array = _arrays.numbers(key, value, (), (None,), (None, None))
        return literal(key, (_arrays.linear(array) if key.endswith("color") and array.ndim == 1 else array).tolist())

    return _native.Keys("\n".join(entries(keys)), images)


def material_table(keys: Mapping[str, object]) -> _native.Keys:
    """A texture for the colour is shown as it is, unless a colour is given to multiply it."""
    is_bare = keys.get("base_color_texture") is not None and keys.get("color") is None
    return table({"base_color": 1, **keys} if is_bare else keys)


def _quoted(text: str) -> str:
    return json.dumps(str(text), ensure_ascii=False).replace("\x7f", "\\u007f")


def _texels(key: str, value: object) -> NDArray[Any]:
    image = _arrays.numbers(key, value, (None, None), (None, None, 1), (None, None, 3), (None, None, 4))
    if image.dtype.kind in "iu" and image.dtype != np.uint8:
        raise _native.InputError(f"`{key}` must hold bytes (uint8) or floats, not {image.dtype}")
    if key == "base_color_texture":
        _arrays.reflectances(key, image)
    image = np.atleast_3d(image if image.dtype == np.uint8 else image.astype(np.float32))
    return np.ascontiguousarray(_arrays.with_alpha(image.repeat(3, axis=2) if image.shape[2] == 1 else image))
