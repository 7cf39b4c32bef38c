"""Turns a run into the record that is stored and audited, without anything that could show a face or a name."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from itertools import accumulate
from pathlib import PurePath

import numpy as np

from tumorules.clustering.execution import thread_count
from tumorules.kb.errors import Place
from tumorules.kb.memory import Record
from tumorules.kb.pack import Pack
from tumorules.runner.audit.record import FORMAT, RunRecord
from tumorules.runner.imaging.morphology import grow
from tumorules.runner.imaging.patch import Mask, Patch
from tumorules.runner.output.colors import color_of
from tumorules.runner.output.summary import summarize
from tumorules.runner.run.session import Run
from tumorules.runner.run.store import Packed, deflate, index_row

BRAIN_LAYER = "brain"
MARGIN_MM = 5.0


def record_of(run: Run) -> RunRecord:
    """`run` must come from a session that records."""
    entries = [entry for entry in run.state.log.entries if entry is not None]
    if (shown := _shown(run)) is not None:
        labeled = shown | (run.labels > 0)  # so that the recorded effects still rebuild the segmentation
        entries = [_clipped(entry, labeled if entry.dtype == "bits" else shown) for entry in entries]
    with ThreadPoolExecutor(thread_count()) as pool:
        large = {index: pool.submit(deflate, e) for index, e in enumerate(entries) if e.content.nbytes > 200_000}
        summary = summarize(run)
        blobs = [large[index].result() if index in large else deflate(entry) for index, entry in enumerate(entries)]
    offsets = accumulate(map(len, blobs), initial=0)
    manifest = {
        "format": FORMAT,
        "grid": asdict(run.grid),
        "affine": run.exam.affine.tolist(),
        "is_image": run.exam.is_image,
        "trust_inputs": run.trust,
        "inputs": run.state.inputs,
        "colors": {str(number): color_of(number) for number in run.pack.head.labels},
        **_catalog(run.pack),
        "arrays": [index_row(e, offset, len(blob)) for e, offset, blob in zip(entries, offsets, blobs, strict=False)],
    }
    return RunRecord(manifest, summary, run.events, run.facts, b"".join(blobs))


def _shown(run: Run) -> Mask | None:
    """Where voxels may be stored: near the layer `brain`. None if the exam has nothing anywhere else."""
    state, brain = run.state, run.state.arrays.get(BRAIN_LAYER)
    if brain is None or brain.data.dtype != bool:
        return np.zeros(run.grid.shape, bool)
    near, signal = brain.cut(run.grid.box), state.arrays["signal"].cut(run.grid.box)
    if (signal > near).any():
        near = grow(near, MARGIN_MM, spacing=state.spacing)
    return near if (signal > near).any() else None


def _clipped(entry: Packed, shown: Mask) -> Packed:
    patch = entry.unpack()
    if entry.dtype == "bits":
        return Packed.of(Patch.tight(patch.data & shown[patch.box], patch.origin))
    content = entry.content * shown[patch.box].reshape(-1)
    content[content == 0] = 0  # the sign of a zero would still draw the head
    return entry._replace(content=content)


def _place(place: Place) -> str:
    file = place.file if place.file.startswith("rules/") else PurePath(place.file).name
    return f"{file}:{place.line}"


def _catalog(pack: Pack) -> Record:
    """What explanations say of rules and params, so that they need not load the pack."""
    written = {rule["id"]: rule for stage in pack.data.get("stages", ()) for rule in stage["rules"]}
    rules = {
        rule.id: {
            **written[rule.id],
            "stage": stage.name,
            "because": rule.because,
            "place": _place(rule.place),
            "condition_place": _place(rule.condition_place),
        }
        for stage in pack.stages
        for rule in stage.rules
    }
    params = {
        name: {**entry.spec.model_dump(mode="json", exclude={"tune"}), "place": _place(entry.at("value").place)}
        for name, entry in pack.resolved.params.items()
    }
    stages = [{"name": s.name, "doc": s.doc, "scope": s.scope, "place": _place(s.place)} for s in pack.stages]
    return {"stages": stages, "rules": rules, "disabled": list(pack.resolved.disabled), "params": params}
