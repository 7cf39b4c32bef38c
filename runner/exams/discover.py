"""Finding the sequences of an exam among files, without reading any voxel."""

import json
import os
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from tumorules.kb.errors import InputError
from tumorules.runner.exams.candidate import Candidate, split_format
from tumorules.runner.exams.naming import (
    LABELS,
    OTHER,
    SEQUENCES,
    Acquisition,
    Verdict,
    judge,
    judge_name,
    names_agent,
    patient_in,
)
from tumorules.runner.exams.volume import unreadable

MAX_FILES = 20_000
MAX_DEPTH = 12
_MAX_SIDECAR_BYTES = 1_000_000
_NOT_DICOM = (".json", ".txt", ".tsv", ".csv", ".md", ".pdf", ".xml", ".html", ".yaml", ".raw", ".zraw", ".zip", ".gz")
_FORMAT_LIST = "NIfTI, NRRD, MHA, DICOM, PNG, JPEG, TIFF or BMP"


@dataclass
class Discovery:
    """What an input holds."""

    images: list[Candidate] = field(default_factory=list)  # every volume and series, whatever its role
    pictures: list[Candidate] = field(default_factory=list)  # PNG, JPEG, TIFF and BMP files other than masks
    truth: list[Path] = field(default_factory=list)  # label files, which are never taken as sequences
    strays: list[tuple[str, str]] = field(default_factory=list)  # the name of each other file, and why it is no image

    @property
    def sequences(self) -> dict[str, list[Candidate]]:
        """The candidates for each sequence that has any. More than one means that the user must choose."""
        fits = {role: [image for image in self.images if image.role == role] for role in SEQUENCES}
        return {role: candidates for role, candidates in fits.items() if candidates}

    @property
    def skipped(self) -> list[tuple[str, str]]:
        """The name of everything that is taken for no sequence, and why."""
        unused = [(image.name, image.reason) for image in self.images if image.role not in SEQUENCES]
        pictures = [(picture.name, "it is a 2D image; give it by itself as the input") for picture in self.pictures]
        return unused + pictures + self.strays


def discover(path: Path) -> Discovery:
    """Look through a folder and the folders in it, or at one file. Only DICOM headers and sidecars are opened."""
    if not os.path.exists(path):  # noqa: PTH110 - unlike Path.exists, it never raises
        raise InputError(f"{path} does not exist. Check the path.")
    is_folder = path.is_dir()
    root = path if is_folder else path.parent
    found = Discovery()
    maybe_dicom = []
    for file in _walk(path) if is_folder else [path]:
        name = file.relative_to(root).as_posix()
        stem, kind = split_format(file)
        if kind == "picture":
            if is_folder and judge_name(stem.rpartition("_")[2]).role == LABELS:
                found.truth.append(file)
                found.strays.append((name, "it is a mask"))
            else:
                found.pictures.append(Candidate(file, name, "image", "it is a 2D image"))
        elif kind:
            verdict = _judge_file(file, stem, root)
            found.images.append(Candidate(file, name, verdict.role, verdict.reason, patient_in(name)))
            found.truth += [file] * (verdict.role == LABELS)
        elif file.suffix.lower() in _NOT_DICOM or not file.is_file():
            found.strays.append((name, "it is not an image"))
        else:
            maybe_dicom.append(file)
    if maybe_dicom:
        from tumorules.runner.exams.dicom_discover import find_series

        series, strays = find_series(maybe_dicom, root)
        found.images += series
        found.strays += strays
    if not is_folder:
        mask = f"{split_format(path)[0] if found.pictures else path.stem}_mask"
        found.truth += [file for end in (".png", ".PNG", ".tif") if (file := root / (mask + end)).is_file()]
    return found


def find_named(path: Path, role: str) -> Candidate:
    """The image that an option names: a file, a folder with one fitting series, or FOLDER#NUMBER for a series."""
    folder, mark, number = str(path).rpartition("#")
    by_number = bool(mark) and number.isdecimal() and not path.exists()
    found = discover(Path(folder) if by_number else path)
    offered = found.images or found.pictures
    fits = [each for each in offered if not by_number or (each.series and each.series.number == int(number))]
    if len(fits) > 1:
        fits = [each for each in fits if each.role == role] or [each for each in fits if each.role != OTHER]
    if len(fits) == 1:
        name = str(path) if path.is_dir() or by_number else path.name
        return replace(fits[0], name=name, role=role, reason=f"it was given as {role}")
    if not offered:
        why = f" ({found.strays[0][1]})" if len(found.strays) == 1 else ""
        raise InputError(f"{path} holds no image that can be read{why}. Give {_FORMAT_LIST}.")
    listing = "".join(f"\n  {each.address}: {each.reason}" for each in offered[:30])
    raise InputError(f"{path} does not single out one image for {role}. Name one of these:{listing}")


def _walk(root: Path) -> Iterator[Path]:
    """Files in a fixed order. Hidden ones, our own run folders and folders reached twice by links are left out."""

    def refuse(error: OSError) -> None:
        raise unreadable(str(error.filename), error)

    count = 0
    seen = set()
    for place, folders, files in os.walk(root, onerror=refuse, followlinks=True):
        folder = Path(place)
        is_run = folder != root and {"summary.json", "trace.jsonl"} <= set(files)
        if is_run or folder.resolve() in seen:
            folders.clear()
            continue
        seen.add(folder.resolve())
        count += len(files) + 1
        if count > MAX_FILES or len(folder.relative_to(root).parts) > MAX_DEPTH:
            raise InputError(
                f"{root} is over the limit of {MAX_FILES:,} files or {MAX_DEPTH} levels. Give the folder of one exam."
            )
        folders[:] = sorted(name for name in folders if not name.startswith((".", "__MACOSX")))
        yield from (folder / name for name in sorted(files) if not name.startswith("."))


def _judge_file(file: Path, stem: str, root: Path) -> Verdict:
    # Files often repeat their folder's name, and words in a case's name say nothing about the sequence.
    own_part = stem.removeprefix(file.parent.resolve().name)
    if own_part[:1] not in ("_", "-") or judge_name(own_part).role is None:
        own_part = stem
    folders = file.relative_to(root).parts[-2:-1]
    if any(judge_name(folder).role == LABELS and not patient_in(folder) for folder in folders):
        return Verdict(LABELS, "it is in a folder of labels")
    acquisition = _read_sidecar(file.with_name(f"{stem}.json"))
    return judge([name for name in (own_part, acquisition.description, *folders) if name], acquisition)


def _read_sidecar(path: Path) -> Acquisition:
    if not path.is_file() or path.stat().st_size > _MAX_SIDECAR_BYTES:
        return Acquisition()
    try:
        fields = json.loads(path.read_bytes())

        def milliseconds(key: str) -> float | None:
            return round(1000 * value, 3) if isinstance(value := fields.get(key), int | float) else None

        return Acquisition(
            description=str(fields.get("SeriesDescription") or fields.get("ProtocolName") or ""),
            echo_time=milliseconds("EchoTime"),
            repetition_time=milliseconds("RepetitionTime"),
            inversion_time=milliseconds("InversionTime"),
            technique=str(fields.get("ScanningSequence", "")),
            contrast_agent=any(names_agent(fields.get(f"ContrastBolus{key}")) for key in ("Ingredient", "Agent")),
        )
    except (OSError, ValueError, AttributeError, RecursionError) as error:
        raise InputError(f"The sidecar {path.name} is not a JSON object ({error}). Mend or remove it.") from error
