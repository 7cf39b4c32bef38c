"""The one file that the studio may write."""

import codecs
import hashlib
import os
import shutil
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Self
from uuid import uuid4

from tumorules.kb.errors import InputError
from tumorules.kb.schema import FORMAT
from tumorules.kb.source import read_text
from tumorules.runner.packs import LIBRARY

ABSENT = "absent"  # the version of a file that does not exist


class ChangedMeanwhile(InputError):
    pass


@dataclass(frozen=True)
class PackFile:
    path: Path
    start: str  # its text until it exists

    @classmethod
    def for_pack(cls, reference: str, save_as: Path | None = None) -> Self:
        """A user's pack is edited itself. A shipped one is extended by a new file."""
        path = LIBRARY.find(reference)
        if not LIBRARY.holds(path):
            if save_as is not None:
                raise InputError(f"--save-as is for shipped packs. {path} is yours: copy it, and open the copy.")
            return cls(path, read_text(path))
        path = path.resolve()
        if path.parent != LIBRARY.folder.resolve():
            raise InputError(f"{reference} is no whole pack. Choose from: {', '.join(LIBRARY.names())}.")
        names = (Path(f"my-{path.stem}{f'-{n}' * (n > 1)}.yaml") for n in count(1))
        new = save_as or next(name for name in names if not os.path.lexists(name))
        if LIBRARY.holds(new):
            raise InputError(f"{new} would lie among the shipped packs. Name another file with --save-as.")
        if os.path.lexists(new):
            raise InputError(f"{new} exists. To edit it, use --pack {new}; else choose another name.")
        if new.suffix.lower() not in (".yaml", ".yml") or not new.parent.is_dir():
            raise InputError(f"Cannot save as {new}. Name a .yaml file in a folder that exists.")
        return cls(
            new, f"# All that is not changed here comes from {path.stem}.\nformat: {FORMAT}\nextends: {path.stem}\n"
        )

    def version(self) -> str:
        return version_of(self.path)

    def read(self) -> tuple[str, str]:
        """The text and its version. The version is taken first, so that it is never newer than the text."""
        version = self.version()
        return self.start if version == ABSENT else read_text(self.path), version

    def save(self, text: str, version: str) -> str:
        """Replace the file in one step, if it still has that version. Returns the new version."""
        target = self.path.resolve()  # a link stays a link
        if LIBRARY.holds(target):
            raise InputError(f"{self.path} is a shipped pack, which the studio never changes.")
        staging = target.with_name(f".{target.name}.{uuid4().hex[:8]}")
        try:
            old = target.read_bytes() if target.exists() else b""
            if old and not os.access(target, os.W_OK):
                raise InputError(f"{self.path} is read-only. Nothing was saved.")
            content = (text.replace("\n", "\r\n") if b"\r\n" in old else text).encode()
            content = codecs.BOM_UTF8 * old.startswith(codecs.BOM_UTF8) + content
            with staging.open("xb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            if old:
                shutil.copymode(target, staging)
            if self.version() not in (version, ABSENT):
                raise ChangedMeanwhile(f"{self.path} was changed in another editor. Nothing was saved.")
            staging.replace(target)
        except OSError as error:
            raise InputError(f"Cannot write {self.path}: {error.strerror or error}. Nothing was saved.") from None
        finally:
            staging.unlink(missing_ok=True)
        return _digest(content)


def version_of(path: Path) -> str:
    try:
        return _digest(path.read_bytes())
    except FileNotFoundError:
        return ABSENT


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
