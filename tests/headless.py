"""Opening a page from a file in a headless chromium."""

import os
import shutil
import subprocess

import pytest

FLAGS = (
    "headless disable-gpu disable-quic no-first-run disable-background-networking disable-sync "
    "disable-component-update allow-file-access-from-files"
)


def chromium(folder, page, *flags):
    """What it prints. Its profile goes in the folder."""
    browser = shutil.which("chromium") or pytest.skip("chromium is not on the PATH")
    as_root = ["no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    flags = [*FLAGS.split(), *as_root, *flags, f"user-data-dir={folder / 'profile'}"]
    command = [browser, *(f"--{flag}" for flag in flags), page.as_uri()]
    return subprocess.run(command, capture_output=True, text=True, check=True, timeout=120).stdout
