"""Setbacks that are no errors."""

import warnings
from collections.abc import Iterable


class RaylumeWarning(UserWarning):
    """Something was left out of a scene, or a render got over a setback."""


def warn(messages: Iterable[str]) -> None:
    """Point at the caller of the public function that calls this."""
    for message in messages:
        warnings.warn(message, RaylumeWarning, stacklevel=3)
