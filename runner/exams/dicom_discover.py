"""Finding DICOM series among files, and telling which sequence each one is."""

import re
import warnings
from collections import Counter
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

import pydicom
from pydicom.misc import is_dicom

from tumorules.kb.errors import InputError
from tumorules.runner.exams.candidate import Candidate, reading
from tumorules.runner.exams.dicom_series import Series, Slice, group_series, read_slices
from tumorules.runner.exams.naming import OTHER, Verdict, judge
from tumorules.runner.exams.volume import unreadable

_MIN_SLICES = 4
_NOT_DICOM = "it is not an image"
_SKIPPED_TYPES = (
    "LOCALIZER",
    "MOSAIC",
    "DIFFUSION",
    "ADC",
    "PERFUSION",
    "PROJECTION IMAGE",
    "MIP",
    "SUB",
    "SUBTRACTION",
)


def find_series(files: list[Path], root: Path) -> tuple[list[Candidate], list[tuple[str, str]]]:
    """The series that the files form, and the name of each other file with the reason that it is skipped."""
    slices: list[Slice] = []
    strays = []
    damage = {}
    with warnings.catch_warnings(action="ignore"):  # pydicom's remarks on headers quote their content
        for file in files:
            name = file.relative_to(root).as_posix()
            try:
                with reading(file, name):
                    status = file.stat()
                    found = _read_header(file.absolute(), status.st_mtime_ns, status.st_size)
            except InputError as error:
                strays.append((name, str(error).removeprefix(f"{name} ").replace("is ", "it is ", 1)))
                damage[_name_pattern(file)] = str(error)
                continue
            if isinstance(found, str):
                strays.append((name, found))
                if found == _NOT_DICOM:
                    damage[_name_pattern(file)] = str(unreadable(name, "it does not start as DICOM files do"))
            else:
                slices += found
    # A broken file that is named like the slices next to it is one of them, and the series would come out short.
    everything = [
        replace(series, damage=next(filter(None, (damage.get(_name_pattern(file)) for file in series.files)), ""))
        for series in group_series(slices)
    ]
    everything.sort(key=lambda series: series.number or 0)
    sharing = Counter(series.files[0].parent for series in everything)
    candidates = [_candidate(each, root.absolute(), sharing[each.files[0].parent] == 1) for each in everything]
    return candidates, strays


@lru_cache(maxsize=4096)
def _read_header(file: Path, modified: int, size: int) -> list[Slice] | str:
    """The file's slices, or why it has none. Cached, since an input is looked at before a pack is chosen and after."""
    if not is_dicom(file):
        return _NOT_DICOM
    header = pydicom.dcmread(file, stop_before_pixels=True)
    if "BitsAllocated" not in header:
        kind = header.file_meta.get("MediaStorageSOPClassUID")
        if not header or kind is None or "MR Image" in kind.name:
            raise EOFError("its header ends early")
        return "it is a DICOM file without an image"
    if header.get("Modality") in ("SEG", "RTDOSE"):
        return f"it is a DICOM {header.Modality} object"
    try:
        return list(read_slices(file, header))
    except LookupError as error:
        return str(error)


def _name_pattern(file: Path) -> tuple[Path, str]:
    return file.absolute().parent, re.sub(r"\d+", "0", file.name)


def _candidate(series: Series, root: Path, has_own_folder: bool) -> Candidate:
    first = series.slices[0]
    folder = first.frame.file.parent
    place = folder.relative_to(root).as_posix().removeprefix(".")
    if len(series.files) == 1 and not series.is_echo:
        path, name = first.frame.file, first.frame.file.relative_to(root).as_posix()
    elif has_own_folder or series.number is None:
        path, name = folder, place or "."
    else:
        path, name = folder, f"{place or '.'}#{series.number}"
    # In the name of a DICOM folder, "enhanced" can be the multi-frame format rather than contrast.
    folder_name = folder.name.lower().replace("enhanced", "") if place and has_own_folder else ""
    names = [first.acquisition.description, folder_name]
    verdict = _reason_to_skip(series) or judge([name for name in names if name], first.acquisition)
    return Candidate(path, name, verdict.role, verdict.reason, first.patient, series)


def _reason_to_skip(series: Series) -> Verdict | None:
    first = series.slices[0]
    if first.modality not in ("MR", ""):
        return Verdict(OTHER, f"its modality is {first.modality}, not MR")
    if kind := next((kind for kind in _SKIPPED_TYPES if kind in first.image_type), None):
        return Verdict(OTHER, f"its image type is {kind}")
    if not first.is_magnitude:
        return Verdict(OTHER, "it is not a magnitude image")
    if series.planes >= 3 and len(series.slices) < 16:
        return Verdict(OTHER, f"it is a localizer in {series.planes} planes")
    if len(series.slices) < _MIN_SLICES:
        return Verdict(OTHER, f"it has fewer than {_MIN_SLICES} slices")
    return None
