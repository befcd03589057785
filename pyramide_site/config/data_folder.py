"""The one folder that the site writes to, and what has to be in it before Django starts."""

import hashlib
import os
import secrets
import sys
import tempfile
from contextlib import suppress
from io import BytesIO
from pathlib import Path

from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po
from filelock import FileLock


def secret_key(folder: Path) -> str:
    path = folder / "secret_key"
    if not path.exists():
        _write_once(path, secrets.token_urlsafe(50).encode())
    return path.read_text().strip()


def compiled_catalogues(sources: Path, folder: Path) -> Path:
    """Django ignores a catalogue that isn't compiled, and its own compiler needs GNU gettext."""
    catalogues = sorted(sources.glob("*/LC_MESSAGES/*.po"))
    version = hashlib.sha256(b"".join(map(Path.read_bytes, catalogues))).hexdigest()[:12]
    root = folder / "locale" / version
    for catalogue in catalogues:
        target = root / catalogue.relative_to(sources).with_suffix(".mo")
        if not target.exists():
            compiled = BytesIO()
            write_mo(compiled, read_po(BytesIO(catalogue.read_bytes())))
            _write_once(target, compiled.getvalue())
    return root


def return_to_owner(folder: Path) -> None:
    """What root makes in another user's data folder, that user could not write."""
    owner = folder.stat()
    if sys.platform == "win32" or os.geteuid() != 0 or owner.st_uid == 0:
        return
    # No link is followed, or that user could be given a file from anywhere.
    for _, folders, files, parent in os.fwalk(folder):
        for name in folders + files:
            with suppress(FileNotFoundError):
                found = os.stat(name, dir_fd=parent, follow_symlinks=False)
                if found.st_uid == 0 and (name in folders or found.st_nlink == 1):
                    os.chown(name, owner.st_uid, owner.st_gid, dir_fd=parent, follow_symlinks=False)


def _write_once(path: Path, content: bytes) -> None:
    """Whole, readable by the owner alone, and the first of several processes wins."""
    path.parent.mkdir(parents=True, exist_ok=True)
    # A lock and a rename, since FAT and many shared folders have no hard links.
    with FileLock(f"{path}.lock"):
        if not path.exists():
            with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as draft:
                draft.write(content)
                draft.flush()
                os.fsync(draft.fileno())
            Path(draft.name).replace(path)
