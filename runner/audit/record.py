"""A run as it is stored: all that an audit may use."""

import json
import mmap
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
from isal import isal_zlib
from numpy.typing import NDArray

from tumorules.kb.errors import InputError
from tumorules.runner.audit.arrays import Arrays, StoredArrays
from tumorules.runner.imaging.patch import Patch
from tumorules.runner.output.destination import MANIFEST
from tumorules.runner.run.grid import Grid
from tumorules.runner.run.store import LABEL_PREFIX

FORMAT = 1
WITHHELD_LAYER = "label-only"  # labeled voxels too far from the brain to store their values; no pack can use the name
BRAIN_LAYER = "brain"
AUDITED_FILES = ("summary.json", "trace.jsonl", "facts.jsonl", "arrays.bin")
Record = dict[str, Any]

compact_json = json.JSONEncoder(separators=(",", ":"), allow_nan=False).encode


@dataclass(frozen=True, eq=False)
class RunRecord:
    manifest: Record  # run.json
    summary: Record  # summary.json
    events: list[Record]  # trace.jsonl
    facts: list[Record]  # facts.jsonl
    arrays: Arrays  # arrays.bin

    @classmethod
    def open(cls, folder: Path, *, may_differ: tuple[str, ...] = ()) -> Self:
        """Read a run folder. A file that is not as the run wrote it is refused, unless it is in `may_differ`."""
        manifest = _read_manifest(folder)
        for name in AUDITED_FILES:
            if not (folder / name).is_file():
                raise damaged(folder, f"{name} is missing")
            if name not in may_differ and not is_intact(folder / name, manifest):
                raise damaged(folder, f"{name} was cut short or changed after the run")
        try:
            summary = json.loads((folder / "summary.json").read_bytes())
            events, facts = (
                json.loads(b"[%s]" % b",".join((folder / name).read_bytes().splitlines()))
                for name in ("trace.jsonl", "facts.jsonl")
            )
        except (ValueError, RecursionError):
            raise damaged(folder, f"{' or '.join(may_differ)} is not valid JSON") from None
        return cls(manifest, summary, events, facts, StoredArrays(manifest["arrays"], _mapped(folder / "arrays.bin")))

    @cached_property
    def grid(self) -> Grid:
        return Grid(**{key: tuple(value) for key, value in self.manifest["grid"].items()})

    @cached_property
    def fact(self) -> dict[str, Record]:
        return {fact["id"]: fact for fact in self.facts}

    def array(self, number: int) -> Patch:
        """On the working grid: a mask as bool, and any other array as float32."""
        return self.arrays.packed(number).unpack()

    def effects(self, *kinds: str) -> Iterator[tuple[Record, Record]]:
        """Each effect of these kinds with its event, in order."""
        return ((event, each) for event in self.events for each in event.get("effects", ()) if each["effect"] in kinds)

    @cached_property
    def brain_step(self) -> int:
        """The step that first found the brain. What comes before is about the head, not yet about a tumor."""
        found = (event for event, effect in self.effects("layer") if effect["layer"] == BRAIN_LAYER)
        return next((int(event["step"]) for event in found), 0)

    def layer(self, name: str) -> NDArray[np.bool_]:
        """A layer as the run left it, rebuilt from the recorded changes."""
        mask = np.zeros(self.grid.shape, bool)
        if name in self.manifest["inputs"]:
            self.array(self.manifest["inputs"][name]).paste(mask, self.grid.box)
        for _, effect in self.effects("layer"):
            for key in ("added", "removed") if effect["layer"] == name else ():
                if key in effect:
                    change = self.array(effect[key]["array"])
                    mask[change.box][change.data] = key == "added"
        return mask

    @cached_property
    def labels(self) -> NDArray[np.uint8]:
        """The segmentation on the working grid, rebuilt from the recorded changes."""
        labels = np.zeros(self.grid.shape, np.uint8)
        for number, label in self.summary["labels"].items():
            labels[self.layer(LABEL_PREFIX + label["name"])] = int(number)
        return labels

    @cached_property
    def labeled(self) -> Patch:
        return Patch.tight(self.labels > 0)


def checksum(content: Any) -> str:
    return f"{isal_zlib.crc32(content):08x}"


def file_checksum(path: Path) -> str:
    """Line ends do not count in text, as version control and transfers may convert them."""
    if path.suffix in (".json", ".jsonl", ".yaml"):
        return checksum(path.read_bytes().replace(b"\r\n", b"\n"))
    crc = 0
    with path.open("rb") as file:
        while chunk := file.read(1 << 18):
            crc = isal_zlib.crc32(chunk, crc)
    return f"{crc:08x}"


def is_intact(path: Path, manifest: Record) -> bool:
    return path.is_file() and file_checksum(path) == manifest["checksums"].get(path.name)


def damaged(folder: Path, cause: str) -> InputError:
    return InputError(f"The run folder {folder} is damaged: {cause}. Copy it again, or segment the exam again.")


def _mapped(path: Path) -> Any:
    with path.open("rb") as file:
        return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) if path.stat().st_size else b""


def _read_manifest(folder: Path) -> Record:
    if not (folder / MANIFEST).is_file():
        cause = (
            f"it has no {MANIFEST}" if folder.is_dir() else "it is a file" if folder.exists() else "it does not exist"
        )
        raise InputError(f"{folder} is not a run folder: {cause}. Give the OUT of `tumorules segment`.")
    try:
        manifest: Record = json.loads((folder / MANIFEST).read_bytes())
        version, expected = manifest["format"], manifest.pop("checksum", None)
        found = checksum(compact_json(manifest).encode())
    except (ValueError, RecursionError, KeyError, TypeError):
        raise damaged(folder, f"{MANIFEST} cannot be read") from None
    if version != FORMAT:
        raise InputError(
            f"The run folder {folder} has format {version!r:.20}, and this release reads format {FORMAT}. "
            "Use the release of tumorules that wrote it, or segment the exam again."
        )
    if found != expected:
        raise damaged(folder, f"{MANIFEST} was changed after the run")
    return manifest
