"""Writes a file whole or not at all."""

import os
import shutil
from collections.abc import Collection, Iterable
from pathlib import Path

from subgoal.model.errors import SubgoalError


def checked_suffix(path: str | os.PathLike[str], choices: Collection[str]) -> str:
    suffix = Path(path).suffix.lower()
    if suffix not in choices:
        raise SubgoalError(f"cannot write {path}: its name must end in {', '.join(choices)}")
    return suffix


def write_file(path: str | os.PathLike[str], chunks: Iterable[str | bytes]) -> None:
    """The content goes to a new file beside the target, which then takes the target's place."""
    target = Path(path).resolve()
    draft = target.with_name(f".{os.urandom(6).hex()}.tmp")
    try:
        if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
            raise SubgoalError(f"cannot write {path}: it is read-only, or no ordinary file")
        try:
            with draft.open("xb") as file:
                for chunk in chunks:
                    file.write(
                        chunk.encode(errors="backslashreplace") if isinstance(chunk, str) else chunk
                    )
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise SubgoalError(f"cannot write {path}: {error.strerror}") from None
