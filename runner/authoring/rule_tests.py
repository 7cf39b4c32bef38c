"""Finds and runs the tests that stand beside a pack."""

from dataclasses import dataclass
from pathlib import Path

from tumorules.kb.errors import PackError, Problem
from tumorules.kb.source import parse_yaml, read_text, validate
from tumorules.kb.testing import Coverage, TestFile, run_test
from tumorules.runner.packs import LIBRARY, load_pack


@dataclass(frozen=True)
class Outcome:
    tests: int
    failed: int
    failures: list[Problem]
    coverage: Coverage


def file_of_tests(pack_file: Path) -> Path:
    return pack_file.with_name(f"{pack_file.stem}.tests.yaml")


def shipped_files() -> list[Path]:
    return [LIBRARY.find(name, subfolder=folder) for folder in ("", "shared") for name in LIBRARY.names(folder)]


def run_tests(pack_file: Path) -> Outcome:
    path, problems = file_of_tests(pack_file), list[Problem]()
    data, spot = parse_yaml(read_text(path) if path.exists() else "", LIBRARY.display(path), problems)
    suite = validate(TestFile, data or {}, spot, problems)
    if suite is None or problems:
        raise PackError(problems)
    pack = load_pack(LIBRARY.find(suite.pack, path.parent) if suite.pack else pack_file)
    results = [run_test(test, pack, spot / "tests" / index) for index, test in enumerate(suite.tests)]
    own = [
        rule.id
        for rule in pack.rules.values()
        if rule.decides and Path(rule.condition_place.file).name == pack_file.name
    ]
    failures = [problem for result in results for problem in result]
    return Outcome(len(results), sum(map(bool, results)), failures, Coverage.of(own, suite.tests))
