"""Writes the run folder."""

import json
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from tumorules.clustering.execution import thread_count
from tumorules.kb.errors import InputError
from tumorules.kb.source import dump_yaml
from tumorules.runner.audit.arrays import Arrays, deflate, index_row
from tumorules.runner.audit.page.report import report_of
from tumorules.runner.audit.record import WITHHELD_LAYER, RunRecord, checksum, compact_json, file_checksum
from tumorules.runner.exams.exam import Exam
from tumorules.runner.output.colors import itksnap_table, slicer_table
from tumorules.runner.output.destination import MANIFEST, earlier_files, staged
from tumorules.runner.output.images import write_label_png, write_nifti
from tumorules.runner.output.whereabouts import trail_to
from tumorules.runner.run.session import Run


def write_run(run: Run, record: RunRecord, out: Path, *, force: bool = False) -> None:
    titles = {int(number): label["title"] for number, label in record.summary["labels"].items()}
    exam = run.exam
    _protect_inputs(exam, out)
    with staged(out, force=force) as folder, ThreadPoolExecutor(1) as background:
        count = len(run.state.log.entries) + (WITHHELD_LAYER in record.manifest["inputs"])
        rows = background.submit(_write_arrays, folder / "arrays.bin", record.arrays, count)
        if thread_count() == 1:
            rows.result()
        trails = {role: trail_to(source.path, out) for role, source in exam.sources.items() if source.path}
        texts = {
            "summary.json": json.dumps(record.summary, indent=2) + "\n",
            "trace.jsonl": _lines(record.events),
            "facts.jsonl": _lines(record.facts),
            "pack.yaml": dump_yaml(run.pack.data),
            "inputs.json": json.dumps(trails, indent=2) + "\n",
            "labels.ctbl": slicer_table(titles),
            "labels.itksnap.txt": itksnap_table(titles),
        }
        for name, text in texts.items():
            (folder / name).write_bytes(text.encode(errors="replace"))
        (folder / "report.html").write_bytes(report_of(record))
        if exam.is_image:
            write_label_png(folder / "segmentation.png", run.segmentation)
        else:
            write_nifti(folder / "segmentation.nii.gz", run.segmentation, exam.affine)
        if exam.dicom_files:
            from tumorules.runner.output.dicom_seg import write_dicom_seg

            write_dicom_seg(folder / "segmentation.dcm", run.segmentation, exam, titles)
        _write_manifest(folder, record.manifest | {"arrays": rows.result()})


def _protect_inputs(exam: Exam, out: Path) -> None:
    """An earlier segmentation, perhaps edited by hand, may have been given as a mask."""
    replaced = {(out / name).resolve() for name in earlier_files(out)}
    for role, source in exam.sources.items():
        if source.path and source.path.resolve() in replaced:
            raise InputError(
                f"{source.path} is the input {role}, and this run would replace it. Choose another folder."
            )


def _lines(records: Iterable[Any]) -> str:
    return "".join([compact_json(record) + "\n" for record in records])


def _write_arrays(path: Path, arrays: Arrays, count: int) -> list[list[Any]]:
    rows = []
    with path.open("wb") as file:
        for entry in map(arrays.packed, range(count)):
            stream = deflate(entry.content)
            rows.append(index_row(entry, file.tell(), len(stream)))
            file.write(stream)
    return rows


def _write_manifest(folder: Path, content: dict[str, Any]) -> None:
    checksums = {path.name: file_checksum(path) for path in sorted(folder.iterdir())}
    manifest = {"tumorules_files": sorted([MANIFEST, *checksums]), "checksums": checksums, **content}
    text = compact_json(manifest)
    (folder / MANIFEST).write_text(f'{text[:-1]},"checksum":"{checksum(text.encode())}"}}')
