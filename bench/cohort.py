"""A batch on two workers against the same batch on one."""

import subprocess
import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import tumorules
from bench.timing import Row, best_seconds, require

CASES = 48
HEADS = 4  # each is listed several times, as making one takes longer than segmenting it
SPACING = (1.0, 1.0, 3.0)


def measure() -> list[Row]:
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for seed in range(HEADS):
            tumorules.make_phantom(seed=seed, spacing=SPACING, skull=False).save(folder / f"head{seed}")
        table = folder / "cohort.csv"
        table.write_text("case,input\n" + "".join(f"case{n},head{n % HEADS}\n" for n in range(CASES)))
        _batch(folder / "head0", folder / "warm", 1)  # compiles the kernels
        one, two = (best_seconds(partial(_batch, table, folder / f"out{n}", n), repeats=1) for n in (1, 2))
        first, second = (
            [file.read_bytes() for file in sorted(folder.glob(f"out{n}/*/segmentation.nii.gz"))] for n in (1, 2)
        )
        require(len(first) == CASES and first == second, "two workers gave other segmentations than one")
    return [Row(f"batch of {CASES} phantoms at 1 x 1 x 3 mm, two workers", "one worker", one, two, 1.7)]


def _batch(cohort: Path, out: Path, workers: int) -> None:
    command = [sys.executable, "-c", "from tumorules.runner.cli.app import main; main()", "batch"]
    subprocess.run([*command, cohort, "-o", out, "--workers", str(workers)], check=True, capture_output=True)
