"""The size and quality of a render."""

from typing import Literal, TypedDict


class Settings(TypedDict, total=False):
    """The keys of a scene file's `[render]` table. A width or a height alone keeps the aspect ratio."""

    width: int
    height: int
    samples: int
    max_bounces: int
    caustics: bool
    guiding: bool
    integrator: Literal["path", "whitted"]
    filter: Literal["blackman-harris", "box", "tent", "gaussian"]
    seed: int
    exposure: float
    tonemap: Literal["neutral", "agx", "aces", "clamp"]
    transparent: bool
    background: str
    passes: bool
    noise_threshold: float
    clamp: float
