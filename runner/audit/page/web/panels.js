// The panels beside the pictures: a slice's decisions, a voxel's chain, the rules, and what the run was made from.

const LISTED = 150; // cards in one group, until more are asked for

/** A fold that stays as the reader left it. Its body is built only when it is open. */
function fold(viewer, key, summary, isOpenAtFirst, body) {
  const content = el("div");
  const details = el("details.fold", { open: viewer.folds.get(key) ?? isOpenAtFirst }, el("summary", summary), content);
  const build = () => fill(content, body());
  if (details.open) build();
  details.firstChild.addEventListener("click", () => {
    viewer.folds.set(key, !details.open);
    if (!details.open) build();
  });
  return details;
}

function limited(items, build, count = LISTED) {
  const more = el(
    "button.chip",
    { onclick: () => more.replaceWith(...limited(items.slice(count), build).filter(Boolean)) },
    `${items.length - count} more`,
  );
  return [...items.slice(0, count).map(build), items.length > count && more];
}

function grouped(items, keyOf) {
  const groups = new Map();
  for (const item of items) groups.get(keyOf(item))?.push(item) ?? groups.set(keyOf(item), [item]);
  return [...groups];
}

function slicePanel(viewer) {
  const { run, slice, state } = viewer;
  const facts = Object.values(run.facts).filter((fact) => touches(fact, slice));
  const decisions = run.decisions.filter((each) => touches(each, slice) ?? true);
  const labelSteps = new Set(
    run.links
      .filter((link) => link.moves?.some((move) => Object.hasOwn(run.label_layers, move.name)))
      .map((link) => link.step),
  );
  const factRow = (fact) => {
    const isMarked = String(state.marked) === String(fact.array);
    const onclick = () => viewer.set({ step: null, marked: isMarked ? [] : [fact.array] });
    return el("button.fact", { "aria-pressed": isMarked, onclick }, fact.says, el("small", fact.details));
  };
  const stage = ([name, all]) => {
    const here = all.filter((each) => slicesOf(each) || each.step === state.step);
    const elsewhere = all.filter((each) => !here.includes(each));
    const cards = (list) =>
      limited(
        list,
        (each) => decisionCard(viewer, each),
        Math.max(LISTED, list.findIndex((each) => each.step === state.step) + 1),
      );
    const matters = here.some((each) => (each.subject && each.step >= run.brain_step) || labelSteps.has(each.step));
    const title = [
      el("span.grow", name ?? "preparation"),
      el("small", here.length ? `${here.length} here` : "whole exam"),
    ];
    return fold(viewer, `slice ${name}`, title, matters, () => [
      cards(here),
      here.length
        ? elsewhere.length > 0 &&
          fold(viewer, `exam ${name}`, `${elsewhere.length} about the whole exam`, false, () => cards(elsewhere))
        : cards(elsewhere),
    ]);
  };
  return [
    el("h3", run.is_image ? "Decisions, in order" : `Decisions on slice ${slice}, in order`),
    grouped(decisions, (each) => each.stage).map(stage),
    facts.length > 0 &&
      fold(viewer, "facts", [el("span.grow", "Clusters and regions"), el("small", String(facts.length))], true, () =>
        limited(facts, factRow),
      ),
  ];
}

async function voxelPanel(viewer) {
  const { run, state } = viewer;
  if (!state.isVoxelChosen) return el("p.quiet", "Click a voxel to follow it from its intensities to its label.");
  const index = run.fileVoxel(state.cursor).slice(0, run.is_image ? 2 : 3);
  const walk = await Walk.follow(run, state.cursor);
  const heading = el("h3", `${run.is_image ? "Pixel" : "Voxel"} ${index.join(", ")}`);
  const command = el("code", `tumorules explain OUT --voxel ${index}`);
  if (!walk)
    return [heading, el("p", "The page had no room for the masks of this slice. The run folder has them: ", command)];
  const entryRow = (entry) =>
    el(
      `.entry.${entry.decisive ? "decisive" : ""}`,
      el(".says", `${entry.says.join(". ")}.`),
      conditionList(entry.conditions),
    );
  const firing = ([step, entries]) => {
    const isOpen = state.step === step;
    const marked = entries.findLast((entry) => entry.arrays)?.arrays ?? voxelsOfDecision(run, run.decisions[step]);
    const onclick = () => viewer.set(isOpen ? { step: null, marked: [] } : { step, marked });
    const { rule } = entries[0];
    return el(
      `article.link-in-chain.${isOpen ? "open" : ""}`,
      el(
        "button.head",
        { "aria-expanded": isOpen, onclick },
        el("span.dot"),
        el("span.grow", rule),
        el("small", run.rules[rule].place),
      ),
      isOpen && !run.decisions[step].subject && conditionList(run.decisions[step].conditions),
      entries.map(entryRow),
      isOpen
        ? ruleDetails(viewer, rule)
        : entries.some((entry) => entry.decisive) && paramList(viewer, run.rules[rule].params),
    );
  };
  const stage = ([name, entries]) =>
    fold(
      viewer,
      `voxel ${name}`,
      [el("span.grow", name), el("small", entries.at(-1).says[0].replace(/^It /, ""))],
      entries.some((entry) => entry.decisive),
      () => grouped(entries, (entry) => entry.step).map(firing),
    );
  const stages = grouped(walk.chain, (entry) => entry.stage);
  const first = stages.findIndex(([, entries]) => entries.some((entry) => entry.decisive));
  const earlier = first > 2 ? stages.slice(0, first) : []; // folded, so that what settled it is in sight
  const color = run.colors[run.labels.at(...state.cursor)];
  return [
    heading,
    el("p.verdict", color && swatch(color), el("span", walk.verdict)),
    el(
      ".chips",
      walk.intensities.map(([name, value]) => el("span.chip", `${name} ≈${value}`)),
    ),
    earlier.length > 0 &&
      fold(viewer, "voxel before", `${earlier.length} earlier stages`, false, () => earlier.map(stage)),
    stages.slice(earlier.length).map(stage),
    el(
      "p.quiet",
      "Every outcome is exact. Values marked ≈ are read from compressed pictures; for exact ones, run ",
      command,
    ),
  ];
}

function rulesPanel(viewer) {
  const { run } = viewer;
  const byRule = new Map(grouped(run.decisions, (each) => each.rule));
  const rule = ({ id }) => {
    const all = byRule.get(id) ?? [];
    const fired = all.filter((each) => each.event === "fire").length;
    const jump = (each) =>
      el(
        "button.fact",
        { onclick: () => viewer.goToDecision(each.step) },
        each.says + (each.slice === undefined || run.is_image ? "" : ` on slice ${each.slice}`),
        el(
          "small",
          each.conditions
            .filter((condition) => condition.passed === (each.event === "fire"))
            .map((condition) => condition.says)
            .join("; "),
        ),
      );
    const title = [
      el(`span.grow.${fired ? "" : "quiet"}`, id),
      el("small", fired ? `fired${fired > 1 ? ` ${fired} times` : ""}` : "did not fire"),
    ];
    return fold(viewer, `rule ${id}`, title, false, () => [ruleDetails(viewer, id), limited(all, jump, 20)]);
  };
  return [
    run.story.stages.map(({ name, says }) => [
      el("h3", name),
      el("p.quiet", says),
      Object.values(run.rules)
        .filter((each) => each.stage === name)
        .map(rule),
    ]),
    run.disabled.length > 0 && [el("h3", "Switched off"), el("p", run.disabled.join(", "))],
  ];
}

function aboutPanel({ run }) {
  const { pack, inputs, versions, missing_sequences: missing } = run.summary;
  const table = (rows) =>
    el(
      "dl",
      rows.map(([name, ...value]) => [el("dt", name), el("dd", value)]),
    );
  const hash = (sha256) => el("small", `SHA-256 ${sha256}`);
  return [
    el("h3", "Pack"),
    table([[pack.name, pack.scope, hash(pack.sha256)]]),
    el("h3", "Inputs"),
    table(Object.entries(inputs).map(([role, each]) => [role, `${each.name} (${each.reason})`, hash(each.sha256)])),
    missing.length > 0 && el("p.quiet", `Not in this exam: ${missing.join(", ")}.`),
    run.story.preparation.map((says) => el("p", says)),
    el("h3", "Keys and mouse"),
    table([
      ["Wheel, ↑ ↓ ← →", "Next slice"],
      ["Shift + arrows", "Next voxel"],
      ["Ctrl + wheel, + −", "Zoom"],
      ["Right drag", "Window"],
      ["1 to 5", "Sequence"],
      ["[ ]", "Stage"],
      ["O", "Overlay on or off"],
      ["Esc", "Clear the selection"],
    ]),
    el("p.quiet", "The page's address always points at the slice, voxel and decision shown."),
    el("h3", "Versions"),
    table(Object.entries(versions)),
  ];
}
