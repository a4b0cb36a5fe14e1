"""Where to render."""

import functools
import os
import sys
from typing import Literal, NamedTuple

from . import _native


class DeviceInfo(NamedTuple):
    """An adapter, or the CPU tracer."""

    name: str
    kind: Literal["gpu", "software", "cpu"]
    backend: str
    driver: str


def devices() -> list[DeviceInfo]:
    """Every adapter, best first, and then the CPU tracer. `render` takes an index into it, or a part of a name."""
    _hush_wayland()
    return [DeviceInfo(*fields) for fields in _native.devices()]


@functools.cache
def opened(choice: str) -> _native.Device:
    """A device stays open, with the shaders that it has compiled."""
    if choice != "cpu":
        _hush_wayland()
    return _native.Device(choice)


def _hush_wayland() -> None:
    """Mesa looks for a display even to compute, and where there can be none, libwayland prints an error."""
    if sys.platform == "linux" and "XDG_RUNTIME_DIR" not in os.environ:
        os.environ.setdefault("WAYLAND_DISPLAY", os.devnull)
