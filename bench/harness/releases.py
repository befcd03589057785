"""The code being measured: this working tree, or a commit with its own dependencies."""

import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from tests.support.server import ROOT, clean_environment

OLDEST = "72602da"
_KEPT = ROOT / ".venv" / "releases"


class Release(NamedTuple):
    commit: str = ""  # Empty for the working tree.

    @property
    def root(self) -> Path:
        return _KEPT / self.commit if self.commit else Path(ROOT)

    @property
    def python(self) -> str:
        return str(self.root / ".venv/bin/python") if self.commit else sys.executable

    def environment(self, **settings: str) -> dict[str, str]:
        environment: dict[str, str] = clean_environment(**settings, PYTHONPATH=str(self.root))
        environment.pop("PYTHONDONTWRITEBYTECODE", None)  # Or each process would compile the site.
        return environment

    def run(self, *arguments: str, given: str = "", **settings: str) -> str:
        """Runs its Python, and returns what that printed."""
        done = subprocess.run(
            [self.python, *arguments],
            cwd=self.root,
            env=self.environment(**settings),
            input=given,
            capture_output=True,
            text=True,
            check=False,
        )
        if done.returncode:
            raise RuntimeError(f"{' '.join(arguments)} failed:\n{done.stderr}")
        return done.stdout


def checked_out(name: str) -> Release:
    """Installs it the first time. Raises ValueError for a commit that can't be measured."""
    found = _git("rev-parse", "--verify", "--quiet", "--end-of-options", f"{name}^{{commit}}")
    release = Release(found.stdout.decode().strip())
    if found.returncode or _git("merge-base", "--is-ancestor", OLDEST, release.commit).returncode:
        raise ValueError(f"{name} is not a commit from {OLDEST} on.")
    if not (installed := release.root / "installed").exists():
        print(f"Installing {name} in {release.root}", file=sys.stderr)
        shutil.rmtree(release.root, ignore_errors=True)
        release.root.mkdir(parents=True)
        files = _git("archive", release.commit).stdout
        subprocess.run(["tar", "-x"], cwd=release.root, input=files, check=True)
        subprocess.run([sys.executable, "-m", "venv", release.root / ".venv"], check=True)
        release.run("-m", "pip", "install", "--quiet", "-r", "requirements/run.txt")
        installed.touch()
    return release


def _git(*arguments: str) -> subprocess.CompletedProcess[bytes]:
    return subprocess.run(["git", *arguments], cwd=ROOT, capture_output=True, check=False)
