"""Deciding which image plays which role, from what was found and what the options name."""

import os
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from tumorules.kb.errors import InputError, suggest
from tumorules.runner.exams.candidate import Candidate
from tumorules.runner.exams.discover import Discovery, discover, find_named
from tumorules.runner.exams.naming import LABELS, MASKS, SEQUENCES
from tumorules.runner.exams.volume import is_flat

Location = str | os.PathLike[str]
Files = Mapping[str, Any]  # a role to a path or a nibabel image
Chosen = dict[str, Any]  # a role to a Candidate or a nibabel image
Uses = Collection[str] | None
Needs = Sequence[Sequence[str]]

TRUST = "If this is intended, add --trust-inputs."
_MAX_LISTED = 20


def is_single_image(input: Location | None, files: Files | None = None) -> bool:
    """Whether the exam is 2D. At most headers are read."""
    named = _find_options(files)
    if any(role in SEQUENCES for role in named):
        return _all_flat(named)
    if input is None:
        return False
    path = Path(input).expanduser()
    return _only_image(discover(path)) is not None


def choose(
    input: Location | None, files: Files | None = None, *, uses: Uses = None, needs: Needs = (), trust: bool = False
) -> Chosen:
    """The images to read, by role. Raises InputError rather than guess."""
    named = _find_options(files)
    has_named_sequence = any(role in SEQUENCES for role in named)
    if input is None and not has_named_sequence:
        raise InputError("There is no input. Give an exam's folder or a 2D image, or name files with --t1c and so on.")
    if has_named_sequence and _all_flat(named):
        return _check_flat_options(input, named)
    found = Discovery() if input is None else discover(Path(input).expanduser())
    if not has_named_sequence and (image := _only_image(found)):
        return {"image": replace(image, role="image", reason="it is a 2D image"), **named}

    wanted = [role for role in SEQUENCES if uses is None or role in uses or any(role in group for group in needs)]
    fits = _open_fits(found, named, wanted)
    if fits or not has_named_sequence:
        _check_folder(input, found, fits)
    chosen = {role: named[role] if role in named else fits[role][0] for role in wanted if role in named or role in fits}
    if missing := [group for group in needs or [wanted or SEQUENCES] if not any(role in chosen for role in group)]:
        raise InputError(_describe_missing(input, found, named, missing))
    if not trust:
        _check_one_visit(chosen)
    return chosen | {role: named[role] for role in MASKS if role in named}


def _find_options(files: Files | None) -> Chosen:
    named: Chosen = {}
    for role, given in (files or {}).items():
        if role not in SEQUENCES + MASKS:
            raise InputError(f"'{role}' is not a sequence or a mask. {suggest(role, SEQUENCES + MASKS)}")
        if given is not None:
            named[role] = find_named(Path(given).expanduser(), role) if isinstance(given, str | os.PathLike) else given
    return named


def _all_flat(named: Chosen) -> bool:
    return all(
        image.is_flat() if isinstance(image, Candidate) else is_flat(getattr(image, "shape", (2, 2, 2)))
        for role, image in named.items()
        if role in SEQUENCES
    )


def _check_flat_options(input: Location | None, named: Chosen) -> Chosen:
    paths = {file.resolve() for image in named.values() if isinstance(image, Candidate) for file in image.files}
    if input is not None and Path(input).expanduser().resolve() not in paths:
        raise InputError(
            f"The options name a 2D image, which cannot be joined with {input}. "
            "Leave out the input, or name a volume: for DICOM, the folder of the series."
        )
    return named


def _only_image(found: Discovery) -> Candidate | None:
    """The one 2D image that the input consists of, if it does."""
    images = [image for image in found.images if image.role != LABELS] or found.pictures
    return images[0] if len(images) == 1 and images[0].is_flat() else None


def _open_fits(found: Discovery, named: Chosen, wanted: list[str]) -> dict[str, list[Candidate]]:
    """Candidates for the roles that no option fills. What an option took is no longer on offer for another role."""
    taken = {_identity(image) for image in named.values() if isinstance(image, Candidate)}
    fits = {
        role: [each for each in candidates if _identity(each) not in taken]
        for role, candidates in found.sequences.items()
        if role in wanted and role not in named
    }
    return {role: candidates for role, candidates in fits.items() if candidates}


def _identity(image: Candidate) -> tuple[Path, int]:
    first = image.series.frames[0] if image.series else None
    return (first.file.resolve(), first.index) if first else (image.path.resolve(), 0)


def _check_folder(input: Location | None, found: Discovery, fits: dict[str, list[Candidate]]) -> None:
    for is_dicom in (True, False):
        usable = [each for each in found.images if each.role in SEQUENCES and bool(each.series) == is_dicom]
        examples = {each.patient: each.name for each in usable if each.patient}
        if len(examples) > 1:
            raise InputError(
                f"{input} holds {len(examples)} patients, as in {' and '.join(list(examples.values())[:2])}. "
                "Give the folder of one exam, name each sequence with --t1c and so on, or use 'tumorules batch'."
            )
    problems = [
        f"{len(candidates)} images fit {role}. Choose one with --{role}:"
        + _listing([f"{each.address}: {each.reason}" for each in candidates])
        for role, candidates in fits.items()
        if len(candidates) > 1
    ]
    if problems:
        if len(problems) > 1:
            problems.append("If this folder holds several exams, give one of them, or use 'tumorules batch'.")
        raise InputError("\n".join(problems))


def _check_one_visit(chosen: Chosen) -> None:
    series = [(role, image) for role, image in chosen.items() if isinstance(image, Candidate) and image.series]
    for role, image in series[1:]:
        first_role, first = series[0]
        assert image.series and first.series
        pair = f"{first_role} ({first.name}) and {role} ({image.name})"
        if image.patient != first.patient:
            raise InputError(f"{pair} are of different patients. Give the series of one exam. {TRUST}")
        if image.series.date and first.series.date and image.series.date != first.series.date:
            raise InputError(f"{pair} are from studies on different days. Give the series of one exam. {TRUST}")


def _describe_missing(input: Location | None, found: Discovery, named: Chosen, missing: list[Sequence[str]]) -> str:
    needed = "; ".join(" or ".join(group) for group in missing)
    have = [f"{role}: {getattr(image, 'name', 'an image in memory')}" for role, image in named.items()]
    have += [f"{role}: {each.name}" for role, fits in found.sequences.items() if role not in named for each in fits]
    lines = [f"{input or 'The exam'} lacks a sequence. Needed: {needed}.", "Found:" + (_listing(have) or " nothing.")]
    if found.skipped:
        lines.append("Skipped:" + _listing([f"{name}: {reason}" for name, reason in found.skipped]))
    lines.append(f"Name the file or the series with {', '.join('--' + group[0] for group in missing)}.")
    return "\n".join(lines)


def _listing(lines: list[str]) -> str:
    more = [f"and {len(lines) - _MAX_LISTED} more"] if len(lines) > _MAX_LISTED else []
    return "".join(f"\n  {line}" for line in lines[:_MAX_LISTED] + more)
