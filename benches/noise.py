#!/usr/bin/env python3
"""Measure the denoisers and adaptive sampling on the reference scenes and on the models given, as Markdown tables.

Needs numpy and OpenEXR (pip install numpy OpenEXR). Error is relative MSE, mean((x - ref)² / (ref² + 0.01)).
"""

import argparse
import json
import statistics
import subprocess
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import OpenEXR  # type: ignore[import-not-found,unused-ignore]
from numpy.typing import NDArray

from run import REFERENCES, print_head, print_row

MODEL_SIZE = ["--width=256", "--height=192"]
CONVERGED_SAMPLES = 4096
DENOISED_SAMPLES = (16, 1024)
EVEN_SAMPLES, MOST_SAMPLES, THRESHOLDS = 256, 1024, (0.08, 0.06, 0.04, 0.03, 0.02, 0.01)


@dataclass(frozen=True)
class Subject:
    name: str
    arguments: list[str]
    reference: Path | None = None


class Renders:
    """Pictures in a folder. One that is already there is not rendered again."""

    def __init__(self, binary: Path, folder: Path) -> None:
        self.binary, self.folder = binary, folder

    def run(self, *arguments: str) -> str:
        return subprocess.run([self.binary, *arguments, "--json"], capture_output=True, text=True, check=True).stdout

    def render(self, subject: Subject, *flags: str) -> Path:
        path = self.folder / f"{subject.name}{''.join(flags).replace('/', '-')}.exr"
        if not path.exists():
            # Plain path tracing, whose noise is the hardest to remove.
            more = ("--caustics=off", "--guiding=off", f"--output={path}")
            path.with_suffix(".json").write_text(self.run("render", *subject.arguments, *flags, *more))
        return path

    def converged(self, subject: Subject) -> Path:
        return subject.reference or self.render(subject, f"--samples={CONVERGED_SAMPLES}", "--seed=1")

    def part(self, subject: Subject, samples: int) -> Path:
        return self.render(subject, f"--samples={samples}", "--passes", "--part=1/1")

    def denoised(self, part: Path, denoiser: str) -> Path | None:
        path = part.with_suffix(f".{denoiser}.exr")
        try:
            self.run("merge", str(part), f"--denoise={denoiser}", f"--output={path}")
        except subprocess.CalledProcessError:
            return None
        return path

    def error(self, subject: Subject, picture: Path) -> float:
        """After exposure, since a model with its own lights may be far from 1 in radiance."""
        header = OpenEXR.File(str(self.part(subject, DENOISED_SAMPLES[0]))).header()
        gain = 2 ** json.loads(header["raylumeRender"])["exposure"]
        found, exact = gain * pixels(picture), gain * pixels(self.converged(subject))
        return float(np.mean((found - exact) ** 2 / (exact**2 + 0.01)))


def pixels(path: Path) -> NDArray[np.float64]:
    channels = OpenEXR.File(str(path), separate_channels=True).channels()
    return np.stack([channels[name].pixels for name in "RGB"]).astype(np.float64)


def figure(picture: Path, key: str) -> float:
    return float(json.loads(picture.with_suffix(".json").read_text())[key])


def denoising(renders: Renders, subjects: list[Subject]) -> None:
    columns = [f"{what} at {samples}" for samples in DENOISED_SAMPLES for what in ("Error", "Built-in", "OIDN")]
    print_head("Denoising", "The raw error, and how many times less each denoiser leaves.", "Scene", *columns)
    rows = []
    for subject in subjects:
        row: list[float | None] = []
        for samples in DENOISED_SAMPLES:
            part = renders.part(subject, samples)
            raw = renders.error(subject, part)
            cleaned = (renders.denoised(part, denoiser) for denoiser in ("builtin", "oidn"))
            row += [raw, *(raw / renders.error(subject, path) if path else None for path in cleaned)]
        print_row(subject.name, *row)
        rows.append(row)
    means = (None if None in column else statistics.geometric_mean(column) for column in zip(*rows))
    print_row("Geometric mean", *means)


def adaptive(renders: Renders, subjects: list[Subject]) -> None:
    note = f"The highest of the thresholds {THRESHOLDS} that matches the error of {EVEN_SAMPLES} even samples."
    print_head("Adaptive sampling", note, "Scene", "Threshold", "Error, of even", "Paths, of even", "Mean, % off")
    for subject in subjects:
        even = renders.error(subject, renders.render(subject, f"--samples={EVEN_SAMPLES}"))
        for threshold in THRESHOLDS:
            picture = renders.render(subject, f"--samples={MOST_SAMPLES}", f"--noise-threshold={threshold}")
            if renders.error(subject, picture) <= even:
                break
        shift = 100 * (figure(picture, "mean") / figure(renders.part(subject, MOST_SAMPLES), "mean") - 1)
        paths = figure(picture, "mean_samples") / EVEN_SAMPLES
        print_row(subject.name, threshold, renders.error(subject, picture) / even, paths, shift)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("binary", type=Path, help="the raylume to measure")
    parser.add_argument("folder", type=Path, help="where the pictures are kept")
    parser.add_argument("models", type=Path, nargs="*")
    args = parser.parse_args()
    args.folder.mkdir(parents=True, exist_ok=True)
    subjects = [Subject(path.stem, [str(path)], path.with_suffix(".reference.exr")) for path in REFERENCES]
    subjects += [Subject(path.stem, [str(path), *MODEL_SIZE]) for path in args.models]
    renders = Renders(args.binary.resolve(), args.folder)
    denoising(renders, subjects)
    adaptive(renders, subjects)


if __name__ == "__main__":
    main()
