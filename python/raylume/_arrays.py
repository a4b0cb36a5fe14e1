"""Checks what users pass as arrays, and gives it the layout that the compiled half reads."""

from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._native import InputError

Float = TypeVar("Float", np.float32, np.float64)
Vector = tuple[float, float, float]
# None stands for any length.
Form = tuple[int | None, ...]


def numbers(key: str, value: object, *forms: Form) -> NDArray[Any]:
    """The array that `value` is, which must have one of the `forms` if any are given."""
    try:
        array = np.asarray(value)
    except (TypeError, ValueError) as error:
        raise InputError(f"`{key}` must be an array of numbers: {error}") from None
    if array.dtype.kind not in "biuf":
        raise InputError(f"`{key}` must be an array of numbers, not {type(value).__name__} of {array.dtype}")
    if forms and not any(_fits(array.shape, form) for form in forms):
        wanted = " or ".join(str(form).replace("None", "n") for form in forms)
        raise InputError(f"`{key}` must have the shape {wanted}, not {array.shape}")
    return array


def _fits(shape: tuple[int, ...], form: Form) -> bool:
    return len(shape) == len(form) and all(wanted in (None, length) for length, wanted in zip(shape, form))


def floats(key: str, value: object, dtype: type[Float], *forms: Form) -> NDArray[Float]:
    """None gives an empty array."""
    return np.ascontiguousarray([] if value is None else numbers(key, value, *forms), dtype)


def vector(key: str, value: ArrayLike) -> Vector:
    x, y, z = numbers(key, value, (3,)).astype(float).tolist()
    return x, y, z


def indices(key: str, value: ArrayLike, *forms: Form) -> NDArray[np.uint32]:
    array = numbers(key, value, *forms)
    with np.errstate(invalid="ignore"):
        whole = np.ascontiguousarray(array, np.uint32)
    if not np.array_equal(whole, array):
        raise InputError(f"`{key}` must hold whole numbers from 0, not {array[whole != array][0]}")
    return whole


def linear(array: NDArray[Any]) -> NDArray[np.float32]:
    """Colours along the last axis. Bytes are sRGB, with a plain alpha, and all other numbers are linear already."""
    values = np.ascontiguousarray(array, np.float32)
    if array.dtype == np.uint8:
        values /= 255
        color = values[..., :3]
        color[:] = np.where(color <= 0.04045, color / 12.92, ((color + 0.055) / 1.055) ** 2.4)
    return values


def reflectances(key: str, array: NDArray[Any]) -> NDArray[Any]:
    """Colours up to 255 that are no bytes would all come out white. Filtering may overshoot 1 a little."""
    if array.dtype != np.uint8 and array.max(initial=0) >= 2:
        raise InputError(
            f"`{key}` must be from 0 to 1, or bytes (uint8) from 0 to 255, not {array.dtype} up to {array.max()}"
        )
    return array


def with_alpha(colors: NDArray[Any]) -> NDArray[Any]:
    """Adds an opaque fourth channel to three."""
    opaque = np.full((*colors.shape[:-1], 4 - colors.shape[-1]), 255 if colors.dtype == np.uint8 else 1, colors.dtype)
    return np.concatenate([colors, opaque], axis=-1)


def affine(key: str, value: ArrayLike | None) -> list[float]:
    """The 16 numbers of a matrix that acts on columns, row by row."""
    matrix = np.eye(4)
    if value is not None:
        given = numbers(key, value, (4, 4), (3, 4), (3, 3))
        matrix[: given.shape[0], : given.shape[1]] = given
    if not np.isfinite(matrix).all():
        raise InputError(f"`{key}` must be finite")
    if not np.allclose(matrix[3], [0, 0, 0, 1], rtol=0, atol=1e-6):
        raise InputError(f"the last row of `{key}` must be 0, 0, 0, 1; the translation goes in the last column")
    return [float(number) for number in matrix.flat]
