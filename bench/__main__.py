"""Runs the benchmarks and prints the tables of docs/speed.md: python -m bench [--exam FOLDER] [NAME]..."""

import argparse
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

import tumorules
from bench.timing import Cost, Row

NEEDS_EXAM = {"clustering": False, "commands": True, "clark": True, "matching": False, "cohort": False, "pages": True}


def duration(seconds: float) -> str:
    return f"{seconds:.3g} s" if seconds >= 0.1 else f"{seconds * 1000:.3g} ms"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"Any of {', '.join(NEEDS_EXAM)}; by default all.")
    parser.add_argument("--exam", type=Path, help="A 1 mm exam without skull. By default, a phantom.")
    options = parser.parse_args()
    if unknown := set(options.names) - NEEDS_EXAM.keys():
        parser.error(f"no benchmark is named {', '.join(unknown)}")
    results: list[Row | Cost] = []
    with TemporaryDirectory() as scratch:
        exam = options.exam
        for name in options.names or NEEDS_EXAM:
            if NEEDS_EXAM[name] and exam is None:
                exam = tumorules.make_phantom(spacing=(1, 1, 1), skull=False).save(scratch)
            results += import_module(f"bench.{name}").measure(*[exam] * NEEDS_EXAM[name])
    print("| Work | Ours | Peer | Its time | Ratio | Target |\n|---|---|---|---|---|---|")
    for row in (each for each in results if isinstance(each, Row)):
        times = f"{duration(row.our_seconds)} | {row.peer} | {duration(row.peer_seconds)}"
        print(f"| {row.work} | {times} | {row.ratio:.3g} | {row.target_ratio:.3g}{'' if row.met else ', missed'} |")
    print("\n| Work | Takes | Limit |\n|---|---|---|")
    for cost in (each for each in results if isinstance(each, Cost)):
        limit = f"{cost.limit:g} {cost.unit}{', missed' * (cost.amount > cost.limit)}" if cost.limit else ""
        print(f"| {cost.work} | {cost.amount:.3g} {cost.unit} | {limit} |")


if __name__ == "__main__":
    main()
