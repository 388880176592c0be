"""The set-up behind `scripts/tripot`, in a copy of the scripts, with pip's part played here."""

import importlib.util
import os
import shutil
import subprocess
import sys
import venv

import pytest

from support import ROOT


@pytest.fixture
def environment(tmp_path, monkeypatch):
    clone = tmp_path / "Hélène Á"
    shutil.copytree(ROOT / "scripts", clone / "scripts")
    shutil.copy(ROOT / "pyproject.toml", clone)
    (clone / "sim").mkdir()
    (clone / "sim" / "tripot.py").write_text("print('found')")
    spec = importlib.util.spec_from_file_location("environment", clone / "scripts/environment.py")
    spec.loader.exec_module(module := importlib.util.module_from_spec(spec))

    def install(*command):
        venv.create(module.VENV, symlinks=os.name != "nt")
        if "pip" in command:
            file = next(module.VENV.rglob("site-packages")) / "_editable_impl_tripot.pth"
            file.write_text("\n".join(map(str, module.SOURCES)), "utf-8")

    monkeypatch.setattr(module, "_call", install)
    monkeypatch.setattr(module.platform, "machine", lambda: "arm64")
    monkeypatch.delenv("PYTHONPATH", raising=False)
    return module


def test_an_accent_in_the_folder_does_not_reach_the_pth_file(environment):
    environment.prepare("")
    assert next(environment.VENV.rglob("*.pth")).read_bytes().isascii()
    assert subprocess.check_output([environment.PYTHON, "-m", "tripot"], text=True) == "found\n"


def test_the_command_works_when_python_skips_the_pth_file(environment):
    environment.prepare("")
    next(environment.VENV.rglob("*.pth")).unlink()
    command = [sys.executable, environment.ROOT / "scripts" / "tripot"]
    assert subprocess.check_output(command, text=True) == "found\n"


def test_what_pip_left_uncompiled_is_compiled_once(environment, monkeypatch):
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    environment.prepare("")
    subprocess.check_output([sys.executable, environment.ROOT / "scripts" / "tripot"])
    assert list(environment.ROOT.glob("sim/__pycache__/tripot.*"))


def test_an_intel_mac_is_told_why_before_anything_is_installed(environment, monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    monkeypatch.setattr(environment.platform, "machine", lambda: "x86_64")
    with pytest.raises(SystemExit, match="Intel Mac"):
        environment.prepare("")
    assert not environment.VENV.exists()
