"""Version 0.1.0, from this clone's history."""

import os
import subprocess

import pytest

from tests.support.server import ROOT

RELEASE = "92224165dc908f508a3793d2309395ba6eda1091"


def export_release(folder):
    archive = subprocess.run(
        ["git", "archive", RELEASE], cwd=ROOT, capture_output=True, check=False
    )
    if archive.returncode:
        give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        give_up(f"It needs commit {RELEASE[:7]}. Get it: git fetch --unshallow")
    subprocess.run(["tar", "-x"], input=archive.stdout, cwd=folder, check=True)
    return folder
