"""An evaluation as text, as a table and as a page."""

from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path

from tumorules.runner.cli.terminal import table
from tumorules.runner.cohort import plots
from tumorules.runner.cohort.blame import KINDS
from tumorules.runner.cohort.evaluation import CaseScore, Evaluation
from tumorules.runner.cohort.intervals import Mean
from tumorules.runner.cohort.metrics import METRICS
from tumorules.runner.cohort.pages import Cell, as_csv, render, write_files

FILES = ("evaluation.json", "scores.csv", "rules.csv", "index.html")
WORST_PRINTED = 5
CULPRITS_PRINTED = 3


def metric_titles(result: Evaluation) -> dict[str, str]:
    units = {"hd95": "pixels" if result.unit == "pixels" else "mm"}
    units |= dict.fromkeys(("volume_error", "absolute_volume_error"), result.unit)
    return {key: ", ".join(filter(None, (metric.title, units.get(key)))) for key, metric in METRICS.items()}


def remarks(result: Evaluation) -> list[str]:
    """How the labels were read, and which cases are in no mean and why."""
    lines = list(result.notes)
    for group in result.groups:
        if count := sum(case.status(group) == "not assessed" and group in case.true_groups for case in result.cases):
            lines.append(f"'{group}' was not assessed in {_cases(count)}, which its means leave out.")
    if unscored := result.without_truth:
        positive = sum(any(case.sizes.values()) for case in unscored)
        lines.append(
            f"No truth file for {_cases(len(unscored))}, which no mean includes; a tumor was found in {positive}. "
            "If they have none, add --no-truth-means-no-tumor."
        )
    scored = [case for case in result.cases if case.scores]
    for has_tumor, words in ((True, "with a tumor"), (False, "without one")):
        if part := [case for case in scored if any(each["true"] for each in case.scores.values()) == has_tumor]:
            lines.append(
                f"A tumor was found in {sum(any(c.sizes.values()) for c in part)} of {_cases(len(part))} {words}."
            )
    return lines


def _cases(count: int) -> str:
    return f"{count} case{'s' * (count != 1)}"


def as_text(result: Evaluation, *, every_case: bool = False) -> str:
    parts = ["\n".join([f"Scored {result.subject} on {_cases(len(result.cases))}.", *remarks(result)])]
    if result.groups:
        rows = [["Mean (95% interval)", *result.groups]]
        rows += [["Cases", *(str(mean.count if mean else 0) for mean in result.means["dice"].values())]]
        for key, title in metric_titles(result).items():
            rows.append([title, *(m.text(METRICS[key].digits) if m else "-" for m in result.means[key].values())])
        parts.append(table(rows))
        rows = [[name, *map(_counted, means.values())] for name, means in result.by_flag.items()]
        parts.append(table([["Dice (cases)", *result.groups], *rows]) if rows else "No scored case has a review flag.")
    ranked = sorted(result.cases, key=lambda case: (case.mean_dice is None, case.mean_dice, case.name))
    listed = ranked if every_case else [case for case in ranked if case.true_groups][:WORST_PRINTED]
    listed += [] if every_case else [case for case in result.without_truth if any(case.sizes.values())][:WORST_PRINTED]
    if listed:
        groups = result.groups or list(result.pack.groups)
        rows = [[case.name, *(_brief(case, g) for g in groups), ", ".join(case.flags)] for case in listed]
        parts.append(table([["Case" if every_case else "Worst cases", *groups, "Flags"], *rows]))
    for kind, title in KINDS.items():
        rows = [
            [each.rule, group, f"{each.size:,.1f}", str(each.cases), each.worst_case]
            for group in result.groups
            for each in result.culprits(group, kind)[:CULPRITS_PRINTED]
        ]
        parts += [table([[title, "Group", result.unit, "Cases", "Most in"], *rows])] if rows else []
    return "\n\n".join(parts)


def _counted(mean: Mean | None) -> str:
    return f"{mean.value:.3f} ({mean.count})" if mean else "-"


def _brief(case: CaseScore, group: str) -> str:
    if case.status(group) == "no truth":
        return f"{case.sizes[group]:,.1f} {case.unit} found"
    return f"{case.value(group):.3f}" if case.status(group) == "scored" else case.status(group)


def write(result: Evaluation, out: Path, *, force: bool) -> None:
    scores: list[list[Cell]] = [["case", "group", "status", *METRICS, "found", "true", "unit", "flags", "error"]]
    rules: list[list[Cell]] = [["case", "group", "rule", *KINDS, "unit"]]
    for case in result.cases:
        for group in result.pack.groups:
            values = [case.value(group, metric) for metric in METRICS]
            sizes = [case.sizes.get(group), case.scores.get(group, {}).get("true"), case.unit]
            scores.append([case.name, group, case.status(group), *values, *sizes, " ".join(case.flags), case.error])
        for group, blame in case.blame.items():
            for rule in sorted({*blame.added, *blame.removed, *blame.left_out}):
                shares = [getattr(blame, kind)[rule] * case.size_per_voxel for kind in KINDS]
                rules.append([case.name, group, rule, *shares, case.unit])
    facts = {
        "subject": result.subject,
        "pack": {"name": result.pack.head.name, "sha256": result.pack.sha256},
        "cases": len(result.cases),
        "failed": [case.name for case in result.failed],
        "remarks": remarks(result),
        "means": _plain(result.means),
        "dice_by_flag": _plain(result.by_flag),
    }

    page = render(
        "evaluation.html",
        result=result,
        remarks=remarks(result),
        titles=metric_titles(result),
        metrics=METRICS,
        kinds=KINDS,
        plots=plots,
    )
    write_files(out, FILES, facts, [as_csv(scores), as_csv(rules), page], force=force)


def _plain(means: Mapping[str, Mapping[str, Mean | None]]) -> dict[str, dict[str, object]]:
    return {key: {group: mean and asdict(mean) for group, mean in row.items()} for key, row in means.items()}
