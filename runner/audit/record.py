"""A run as it is stored: all that an audit may use."""

import json
import mmap
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from tumorules.kb.errors import InputError
from tumorules.runner.imaging.patch import Patch
from tumorules.runner.run.grid import Grid
from tumorules.runner.run.store import inflate

FORMAT = 1
Record = dict[str, Any]


@dataclass(frozen=True, eq=False)
class RunRecord:
    manifest: Record  # run.json
    summary: Record  # summary.json
    events: list[Record]  # trace.jsonl
    facts: list[Record]  # facts.jsonl
    blob: Any  # arrays.bin

    @classmethod
    def open(cls, folder: Path) -> Self:
        if not (folder / "run.json").is_file():
            raise InputError(f"{folder} is not a run folder: it has no run.json. Give the OUT of `tumorules segment`.")
        manifest, summary = (json.loads((folder / name).read_bytes()) for name in ("run.json", "summary.json"))
        events, facts = (
            [json.loads(line) for line in (folder / name).read_bytes().splitlines()]
            for name in ("trace.jsonl", "facts.jsonl")
        )
        with (folder / "arrays.bin").open("rb") as file:
            return cls(manifest, summary, events, facts, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))

    @cached_property
    def grid(self) -> Grid:
        return Grid(**{key: tuple(value) for key, value in self.manifest["grid"].items()})

    def array(self, number: int) -> Patch:
        """On the working grid: a mask as bool, and any other array as float32."""
        return inflate(self.manifest["arrays"][number], self.blob)
