from pathlib import Path

import pytest

import raylume


@pytest.fixture
def project():
    return Path(__file__).parents[2]


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("RAYLUME_CACHE", "")


@pytest.fixture
def scene():
    """Nothing, under an even white sky, seen from +Z. Nine pixels a side show the square from -1 to 1."""
    scene = raylume.Scene()
    scene.environment = raylume.Environment(color=1)
    scene.camera = raylume.Camera([0, 0, 5], orthographic_height=2)
    scene.configure(width=9, height=9, samples=16, filter="box", passes=True)
    return scene
