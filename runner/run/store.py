"""The arrays that a trace refers to by number: how they are collected, and packed into few bytes."""

from concurrent.futures import Executor, Future
from dataclasses import dataclass, field
from math import ceil, log2, prod
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tumorules.kb.budget import Budget
from tumorules.runner.imaging.patch import Patch

LABEL_PREFIX = "label."  # each label of the segmentation is a layer under such a name
WORTH_A_THREAD = 500_000  # voxels
HALF_MAX = 32768.0  # safely inside float16


class Packed(NamedTuple):
    """An array in few bytes: a mask as bits, a map as float16 times `scale`, and 8- or 16-bit integers as they are."""

    origin: tuple[int, ...]
    shape: tuple[int, ...]
    dtype: str
    scale: float
    content: Any  # a buffer

    @classmethod
    def of(cls, patch: Patch) -> "Packed":
        data, scale = patch.data, 1.0
        if data.dtype == bool:
            return cls(patch.origin, data.shape, "bits", scale, np.packbits(data, axis=None))
        if data.dtype.kind == "f" or data.itemsize > 2:
            largest = max(float(data.max(initial=0)), -float(data.min(initial=0)))
            if largest and not 1e-2 < largest < HALF_MAX:
                scale = 2.0 ** ceil(log2(largest / HALF_MAX))
                data = data / scale
            data = data.astype(np.float16)
        data = np.ascontiguousarray(data, data.dtype.newbyteorder("<"))
        return cls(patch.origin, data.shape, data.dtype.name, scale, data.reshape(-1))

    def raw(self) -> Patch:
        """An array of numbers as it is stored, without a copy and without `scale`."""
        return Patch(
            self.origin, np.frombuffer(self.content, np.dtype(self.dtype).newbyteorder("<")).reshape(self.shape)
        )

    def unpack(self) -> Patch:
        data: NDArray[Any]
        if self.dtype == "bits":
            data = np.unpackbits(np.frombuffer(self.content, np.uint8), count=prod(self.shape)).view(bool)
        else:
            data = self.raw().data.astype(np.float32)
            data *= self.scale
        return Patch(self.origin, data.reshape(self.shape))


@dataclass
class ArrayLog:
    """Without `record`, as when only a score is wanted, it numbers arrays but keeps only the effects' masks."""

    record: bool
    budget: Budget = field(default_factory=Budget.for_exam)
    packer: Executor | None = None  # packs large maps while the rules go on
    _entries: list[Packed | Future[Packed] | None] = field(default_factory=list)

    @property
    def entries(self) -> list[Packed | None]:
        return list(map(_finished, self._entries))

    def add(self, patch: Patch, *, always: bool = False) -> int:
        self.budget.spend("stored", patch.data.size * (1 / 8 if patch.data.dtype == bool else 2))
        if self.record and self.packer and patch.data.dtype.kind == "f" and patch.data.size > WORTH_A_THREAD:
            self._entries.append(self.packer.submit(Packed.of, patch))
        else:
            self._entries.append(Packed.of(patch) if self.record or always else None)
        return len(self._entries) - 1

    def get(self, number: int) -> Patch:
        entry = _finished(self._entries[number])
        if entry is None:
            raise LookupError(f"array {number} was not recorded")
        return entry.unpack()

    def copy(self) -> "ArrayLog":
        return ArrayLog(self.record, self.budget.copy(), self.packer, list(self._entries))


def _finished(entry: Packed | Future[Packed] | None) -> Packed | None:
    return entry.result() if isinstance(entry, Future) else entry
