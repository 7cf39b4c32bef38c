"""Writes the run folder."""

import json
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from tumorules.kb.source import dump_yaml
from tumorules.runner.audit.record import RunRecord
from tumorules.runner.output.colors import itksnap_table, slicer_table
from tumorules.runner.output.destination import MANIFEST, staged
from tumorules.runner.output.images import write_label_png, write_nifti
from tumorules.runner.run.session import Run

_compact = json.JSONEncoder(separators=(",", ":"), allow_nan=False).encode


def write_run(run: Run, record: RunRecord, out: Path, *, force: bool = False) -> None:
    titles = {int(number): label["title"] for number, label in record.summary["labels"].items()}
    exam = run.exam
    paths = {role: os.path.relpath(s.path.resolve(), out.resolve()) for role, s in exam.sources.items() if s.path}
    texts = {
        "summary.json": json.dumps(record.summary, indent=2) + "\n",
        "trace.jsonl": _lines(record.events),
        "facts.jsonl": _lines(record.facts),
        "pack.yaml": dump_yaml(run.pack.data),
        "inputs.json": json.dumps(paths, indent=2) + "\n",
        "labels.ctbl": slicer_table(titles),
        "labels.itksnap.txt": itksnap_table(titles),
    }
    with staged(out, force=force) as folder:
        for name, text in texts.items():
            (folder / name).write_bytes(text.encode())
        (folder / "arrays.bin").write_bytes(record.blob)
        if exam.is_image:
            write_label_png(folder / "segmentation.png", run.segmentation)
        else:
            write_nifti(folder / "segmentation.nii.gz", run.segmentation, exam.affine)
        if exam.dicom_files:
            from tumorules.runner.output.dicom_seg import write_dicom_seg

            write_dicom_seg(folder / "segmentation.dcm", run.segmentation, exam, titles)
        files = sorted([MANIFEST, *(path.name for path in folder.iterdir())])
        (folder / MANIFEST).write_text(_compact({"tumorules_files": files, **record.manifest}))


def _lines(records: Iterable[Any]) -> str:
    return "".join([_compact(record) + "\n" for record in records])
