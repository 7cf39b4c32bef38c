"""What an input holds and what stands in the way of segmenting it, from headers alone."""

from pathlib import Path
from typing import Any

from tumorules.kb.errors import InputError
from tumorules.runner.exams.candidate import Candidate
from tumorules.runner.exams.choose import choose
from tumorules.runner.exams.discover import discover
from tumorules.runner.exams.read import reference_of


def take_inventory(path: Path) -> dict[str, Any]:
    """The sequences, the reference among them, what is skipped, and the problems, as plain data."""
    found = discover(path)
    problems = []
    try:
        chosen = choose(path)
    except InputError as error:
        chosen = {}
        nothing = "No file can be told to be a sequence. Name the files with --t1c, --flair and so on."
        problems.append(str(error) if found.sequences else nothing)
    candidates: list[Candidate] = [*chosen.values()] or [each for fits in found.sequences.values() for each in fits]
    sequences = []
    for each in candidates:
        try:
            shape = each.checked_shape()
        except InputError as error:
            shape = None
            problems.append(str(error))
        sequences.append({"role": each.role, "name": each.name, "shape": shape, "reason": each.reason})
    taken = {each.name for each in candidates if each.role == "image"}
    return {
        "sequences": sequences,
        "reference": reference_of(chosen) if len(chosen) > 1 else None,
        "skipped": [{"name": name, "reason": reason} for name, reason in found.skipped if name not in taken],
        "problems": problems,
    }
