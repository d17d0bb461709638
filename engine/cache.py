"""Where the compiled engine is kept, so that it is compiled once for an installation."""

import hashlib
import shutil
import sys
import tempfile
from functools import cache
from importlib.metadata import version
from pathlib import Path

from platformdirs import user_cache_path

ENGINE = Path(__file__).resolve().parent
COMPLETE = "complete"


def cache_home() -> Path:
    return user_cache_path("oddboard", appauthor=False)


@cache
def cache_folder() -> Path | None:
    """The folder for this source, or None if it cannot be written to.

    Numba notices a change only in the file of the function itself, so all that the machine code depends on
    goes into the name.
    """
    sources = (
        *sorted(ENGINE.glob("compiled/**/*.py")),
        ENGINE / "scores.py",
        ENGINE.parent / "rules/board/encoding.py",
    )
    source = _digest(
        sys.version, version("numba"), *((file.read_bytes(), file.stat().st_mtime) for file in sources)
    )
    folder = cache_home() / f"engine-{_digest(ENGINE, sys.prefix)}" / source
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return None
    return folder


def is_compiled() -> bool:
    folder = cache_folder()
    return folder is not None and (folder / COMPLETE).exists()


def note_compiled() -> None:
    """Record that all of the engine is in the cache, and remove this installation's earlier versions."""
    if (folder := cache_folder()) and not is_compiled():
        (folder / COMPLETE).touch()
        for other in folder.parent.iterdir():
            if other != folder:
                shutil.rmtree(other, ignore_errors=True)


def compiling_notice() -> str:
    if cache_folder():
        return "The computer player is being compiled. That takes about a minute, once for this installation."
    return (
        f"The computer player is being compiled, which takes about a minute. {cache_home()} cannot be "
        "written to, so that happens at every start. Set XDG_CACHE_HOME to a folder that can."
    )


def _digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]
