"""Rendering a scene, and checking a GPU against the CPU."""

import os
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, Unpack

from . import _devices, _keys, _native
from ._film import Film
from ._loading import File, load
from ._scene import Scene
from ._settings import Settings
from ._warnings import warn

BAR_WIDTH = 30
COMPARED_SIDE = 256
COMPARED_SAMPLES = 4


def render(
    scene: Scene | File,
    *,
    device: str | int = "auto",
    denoise: bool | Literal["builtin", "oidn"] = False,
    progress: bool | Callable[[float], object] = False,
    time_limit: float | None = None,
    frame: int | None = None,
    fps: float = 24,
    turntable: int | None = None,
    **settings: Unpack[Settings],
) -> Film:
    """Render a scene, or the file at a path. Other threads run meanwhile, and Ctrl-C interrupts it.

    Args:
        scene: It keeps what is built for this picture, so the next one starts at once.
        device: "auto" takes the best GPU, or else the CPU. Also "gpu", "cpu", or an index or a part of a name from
            `devices`.
        denoise: True takes Open Image Denoise if it is installed, or else the built-in denoiser.
        progress: True draws a bar on standard error. A function is called now and then with the share that is done.
        time_limit: Stops sampling after about this many seconds.
        frame: Shows this frame of the animation, from 1.
        fps: The frames in a second.
        turntable: Takes the camera once around the scene in this many frames.
        **settings: Keys of the scene file's `[render]` table, for this picture alone, such as `width`, `samples`,
            `seed`, `transparent` and `passes`.

    Raises:
        InputError: A value is wrong.
        RenderError: The device or the denoiser is missing, or has failed.
    """
    for key, count in (("frame", frame), ("turntable", turntable)):
        if count is not None and not 1 <= count < 2**32:
            raise _native.InputError(f"`{key}` counts from 1, and cannot be {count}")
    native = _scene(scene)._native
    request = {
        "settings": _keys.table(settings),
        "device": _devices.opened(str(device)),
        "choice": str(device),
        "frame": frame,
        "fps": fps,
        "turntable": turntable,
        "time_limit": time_limit,
        "denoises": bool(denoise),
        "denoiser": denoise if isinstance(denoise, str) else None,
    }
    try:
        film = _native.render(native, request, _bar() if progress is True else progress or None)
    finally:
        if progress is True:
            print(file=sys.stderr)
    warn(film.warnings)
    return Film(film)


def _scene(scene: Scene | File) -> Scene:
    if not isinstance(scene, Scene | str | os.PathLike):
        raise TypeError(f"`scene` must be a raylume.Scene or a path, not {type(scene).__name__}")
    return scene if isinstance(scene, Scene) else load(scene)


def _bar() -> Callable[[float], None]:
    started = time.monotonic()

    def draw(share: float) -> None:
        bar = "#" * round(share * BAR_WIDTH)
        print(f"\r[{bar:{BAR_WIDTH}}] {share:4.0%} {time.monotonic() - started:.1f} s", end="", file=sys.stderr)
        sys.stderr.flush()

    return draw


@dataclass(frozen=True)
class Comparison:
    """The outcome of `compare`. It is true if the tracers agree, and prints as a verdict with its reasons.

    Attributes:
        agree: Whether 95% of the pixels match and the rest show no bias.
        matching_pixels: The share of pixels whose every channel is within 0.1% on both tracers.
        worst_pixel: The column and row of the pixel that differs most, unless all match.
        verdict: All of that in words.
        gpu: The adapter's picture.
        cpu: The reference's picture.
    """

    agree: bool
    matching_pixels: float
    worst_pixel: tuple[int, int] | None
    verdict: str
    gpu: Film
    cpu: Film

    def __bool__(self) -> bool:
        return self.agree

    def __str__(self) -> str:
        return self.verdict


def compare(scene: Scene | File, *, device: str | int = "gpu", **settings: Unpack[Settings]) -> Comparison:
    """Render the same samples on an adapter and on the CPU, and say whether the pictures agree.

    Unless `settings` say otherwise, it takes 4 samples of at most 256 pixels a side.
    """
    scene = _scene(scene)
    own = scene.settings
    quick: dict[str, object] = {"samples": COMPARED_SAMPLES}
    if "width" not in settings and "height" not in settings:
        longer = "width" if own["width"] >= own["height"] else "height"
        quick[longer] = min(max(own["width"], own["height"]), COMPARED_SIDE)
    outcome = _native.compare(scene._native, _keys.table({**quick, **settings}), _devices.opened(str(device)))
    films = Film(outcome.gpu), Film(outcome.cpu)
    return Comparison(outcome.agree, outcome.matching_pixels, outcome.worst_pixel, outcome.verdict, *films)
