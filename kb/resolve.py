"""Merges a pack with everything that it extends and includes."""

from collections.abc import Mapping
from copy import deepcopy
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Generic, TypeVar

from pydantic import ValidationError

from tumorules.kb import limits, schema
from tumorules.kb.errors import InputError, PackError, Problem, suggest
from tumorules.kb.source import Spot, parse_yaml, read_text, validate

Spec = TypeVar("Spec", bound=schema.Strict)
SUFFIXES = (".yaml", ".yml")


@dataclass
class Entry(Generic[Spec]):
    """A part of a pack whose keys may come from several files."""

    spec: Spec
    spot: Spot
    key_spots: dict[str, Spot] = field(default_factory=dict)

    def at(self, key: str) -> Spot:
        return self.key_spots.get(key, self.spot / key)

    def override(self, spec: Spec, spot: Spot) -> None:
        keys = spec.model_fields_set
        self.spec = self.spec.model_copy(update={key: getattr(spec, key) for key in keys})
        self.key_spots.update({key: spot / key for key in keys})


@dataclass
class Resolved:
    """One whole pack, not yet type-checked."""

    head: Entry[schema.PackFile]
    params: dict[str, Entry[schema.Param]] = field(default_factory=dict)
    terms: dict[str, Entry[schema.Term]] = field(default_factory=dict)
    stages: dict[str, Entry[schema.Stage]] = field(default_factory=dict)
    rules: dict[str, dict[str, Entry[schema.Rule]]] = field(default_factory=dict)  # by stage, then id
    disabled: dict[str, Spot] = field(default_factory=dict)
    files: list[Path] = field(default_factory=list)
    known_sequences: list[str] = field(default_factory=list)

    def as_data(self) -> dict[str, Any]:
        """The pack as one file that needs no other."""
        sequences, used = self.known_sequences, self.head.spec.sequences.names

        def dump(entry: Entry[Any], *skip: str) -> dict[str, Any]:
            exclude = {"before", "after", *skip}
            return dict(entry.spec.model_dump(mode="json", exclude_defaults=True, exclude=exclude))

        data = dump(self.head, "extends", "params", "terms", "stages", "disable")
        if "labels" in data:
            data["labels"] = {int(number): label for number, label in data["labels"].items()}
        if "sequences" in data or "labels" in data:  # shared rules may mention any sequence, and become its own here
            data.setdefault("sequences", {})["ignores"] = [name for name in sequences if name not in used]
        data["params"] = {name: dump(entry) for name, entry in self.params.items()}
        data["terms"] = {name: dump(entry) for name, entry in self.terms.items()}
        data["stages"] = [
            {**dump(entry, "rules"), "rules": [dump(rule) for rule in self.rules[name].values()]}
            for name, entry in self.stages.items()
        ]
        data["disable"] = list(self.disabled)
        return {key: value for key, value in data.items() if value}


@dataclass(frozen=True)
class Library:
    """The folder of shipped packs, with shared stages in its `shared` folder."""

    folder: Path

    def names(self, subfolder: str = "") -> list[str]:
        return sorted(path.stem for path in (self.folder / subfolder).glob("*.yaml") if "." not in path.stem)

    def find(self, reference: str | Path, base: Path = Path(), subfolder: str = "") -> Path:
        """The file that a shipped name, or a path relative to `base`, refers to."""
        text = str(reference).replace("\\", "/")
        if text.lower().endswith(SUFFIXES):
            return base / text
        if text.lower() not in self.names(subfolder):
            fix = suggest(text, self.names(subfolder))
            raise InputError(f"'{text}' is neither a shipped name nor a .yaml file. {fix}")
        return self.folder / subfolder / f"{text.lower()}.yaml"

    def holds(self, path: Path) -> bool:
        return path.resolve().is_relative_to(self.folder.resolve())

    def display(self, path: Path) -> str:
        return (
            f"rules/{path.resolve().relative_to(self.folder.resolve()).as_posix()}" if self.holds(path) else str(path)
        )


def resolve(path: Path, library: Library, problems: list[Problem], text: str | None = None) -> Resolved:
    """Read the pack at `path`, or `text` in its place. Mistakes that leave it readable go to `problems`."""
    return _Resolver(library, problems).pack(path, text)


def set_params(pack: Resolved, values: Mapping[str, float]) -> None:
    for name, value in values.items():
        if name not in pack.params:
            raise InputError(f"The pack has no param '{name}'. {suggest(name, pack.params)}")
        entry = pack.params[name]
        low, high = entry.spec.range or (-1e300, 1e300)
        if not low <= value <= high:
            raise InputError(f"{name}={value:g} is outside its range, {low:g} to {high:g} ({entry.at('range').place}).")
        entry.spec = entry.spec.model_copy(update={"value": float(value)})


class _Resolver:
    def __init__(self, library: Library, problems: list[Problem]) -> None:
        self.library, self.problems = library, problems
        self.open_files: list[Path] = []
        self.files: list[Path] = []

    def pack(self, path: Path, text: str | None = None) -> Resolved:
        spec, spot = self.read(path, text)
        self.open_files.append(path.resolve())
        if spec.extends:
            pack = self.follow(spec.extends, path, "", spot / "extends")
            pack.head.override(spec, spot)
            pack.head.spot = spot
        else:
            pack = Resolved(Entry(spec, spot), files=self.files)
        pack.head.spec = pack.head.spec.model_copy(update={"name": spec.name or path.stem})
        seen: dict[str, Spot] = {}
        closing = next((name for name, inherited in pack.stages.items() if inherited.spec.last), None)
        for index, stage in enumerate(spec.stages):
            at = spot / "stages" / index
            if closing and not (stage.before or stage.after or stage.name in pack.stages):
                stage = stage.model_copy(update={"before": closing})
            if stage.include:
                self.include(pack, self.follow(stage.include, path, "shared", at / "include"), stage, at)
            else:
                self.stage(pack, stage, at, seen)
        for name, param in spec.params.items():
            if name in pack.params:
                pack.params[name].override(param, spot / "params" / name)
            elif param.model_fields_set == {"value"} and spec.extends:
                fix = f"{suggest(name, pack.params)} A new param needs a 'doc' or a 'range'."
                self.problems.append((spot / "params" / name).problem(f"No param '{name}' is inherited.", fix))
            else:
                pack.params[name] = Entry(param, spot / "params" / name)
        pack.terms.update({name: Entry(term, spot / "terms" / name) for name, term in spec.terms.items()})
        pack.disabled.update({rule: spot / "disable" / index for index, rule in enumerate(spec.disable)})
        self.open_files.pop()
        return pack

    def read(self, path: Path, text: str | None) -> tuple[schema.PackFile, Spot]:
        self.files.append(path)
        duplicates: list[Problem] = []
        data, spot = parse_yaml(read_text(path) if text is None else text, self.library.display(path), duplicates)
        # Saying no more keeps `include` from quoting other YAML files in its errors.
        if not isinstance(data, dict) or "format" not in data:
            raise self.fatal(spot, "This is not a pack.", f"A pack starts with the line 'format: {schema.FORMAT}'.")
        self.problems += duplicates
        if str(data["format"]) != str(schema.FORMAT):
            fix = f"This release reads format {schema.FORMAT}. Upgrade tumorules if the pack is newer."
            raise self.fatal(spot / "format", "The pack has another format version.", fix)
        spec = validate(schema.PackFile, data, spot, self.problems)
        if spec is None:  # go on without the bad keys, to report the other mistakes too
            spec = _salvage(data)
            if spec is None:
                raise PackError(self.problems)
        return spec, spot

    def fatal(self, spot: Spot, message: str, fix: str = "") -> PackError:
        return PackError([*self.problems, spot.problem(message, fix)])

    def follow(self, reference: str, origin: Path, subfolder: str, spot: Spot) -> Resolved:
        try:
            path = self.library.find(reference, origin.parent, subfolder)
            if path.resolve() in self.open_files:
                chain = " -> ".join(file.name for file in (*self.open_files, path))
                raise self.fatal(spot, f"These files form a cycle: {chain}.", "Remove one of the links.")
            if len(self.files) >= limits.PACK_FILES:
                raise self.fatal(spot, f"The pack is over the limit of {limits.PACK_FILES} files.", "Merge some.")
            return self.pack(path)
        except PackError:
            raise
        except (InputError, OSError, ValueError) as error:
            raise self.fatal(spot, str(error)) from None

    def include(self, pack: Resolved, shared: Resolved, placed: schema.Placed, spot: Spot) -> None:
        fresh = {name: stage for name, stage in shared.stages.items() if name not in pack.stages}
        for name in shared.stages.keys() - fresh.keys():
            if shared.stages[name].spot.place != pack.stages[name].spot.place:  # else the same file, included again
                self.problems.append(spot.problem(f"The pack already has a stage '{name}'.", "Rename that stage."))
        pack.stages = self.insert(pack.stages, fresh, placed, spot)
        pack.rules.update({name: shared.rules[name] for name in fresh})
        pack.params = shared.params | pack.params
        pack.terms = shared.terms | pack.terms
        pack.disabled.update(shared.disabled)

    def stage(self, pack: Resolved, spec: schema.Stage, spot: Spot, seen: dict[str, Spot]) -> None:
        name = str(spec.name)
        self.once(f"stage '{name}'", spot, seen)
        if name in pack.stages:
            pack.stages[name].override(spec, spot)
            pack.stages = self.move(pack.stages, name, spec, spot)
        else:
            pack.stages = self.insert(pack.stages, {name: Entry(spec, spot)}, spec, spot)
            pack.rules[name] = {}
        for index, rule in enumerate(spec.rules):
            at = spot / "rules" / index
            if not self.once(f"rule '{rule.id}'", at, seen):
                continue
            if rule.id in pack.rules[name]:
                pack.rules[name][rule.id].override(rule, at)
                pack.rules[name][rule.id].key_spots["id"] = at / "id"
                pack.rules[name] = self.move(pack.rules[name], rule.id, rule, at)
            else:
                pack.rules[name] = self.insert(pack.rules[name], {rule.id: Entry(rule, at)}, rule, at)

    def once(self, what: str, spot: Spot, seen: dict[str, Spot]) -> bool:
        if seen.setdefault(what, spot) is not spot:
            self.problems.append(spot.problem(f"The {what} is already on line {seen[what].place.line}.", "Rename one."))
        return seen[what] is spot

    def move(self, old: dict[str, Any], key: str, placed: schema.Placed, spot: Spot) -> dict[str, Any]:
        return self.insert(old, {key: old.pop(key)}, placed, spot) if placed.before or placed.after else old

    def insert(self, old: dict[str, Any], new: dict[str, Any], placed: schema.Placed, spot: Spot) -> dict[str, Any]:
        anchor = placed.before or placed.after
        if anchor is not None and anchor not in old:
            at = spot / ("before" if placed.before else "after")
            self.problems.append(at.problem(f"There is no '{anchor}' here to put this beside.", suggest(anchor, old)))
        if anchor not in old:
            old.update(new)
            return old
        items = list(old.items())
        index = list(old).index(anchor) + (placed.before is None)
        return dict([*items[:index], *new.items(), *items[index:]])


def _salvage(data: dict[str, Any]) -> schema.PackFile | None:
    """The file without its bad keys, if what is left still has the shape of a pack."""
    data = deepcopy(data)
    try:
        schema.PackFile.model_validate(data)
    except ValidationError as error:
        for path in (detail["loc"] for detail in error.errors()):
            if path[:1] == ("params",) and path[2:] in ((), ("value",)) and len(path) > 1:
                data["params"][path[1]] = {"value": 1, "doc": "Stands in, so that its uses are no mistakes."}
            elif owner := _owner_of_last_key(data, path):
                del owner[0][owner[1]]
    return validate(schema.PackFile, data, Spot("", {}), [])


def _owner_of_last_key(value: Any, path: tuple[str | int, ...]) -> tuple[dict[Any, Any], str | int] | None:
    """The mapping and the key that hold the bad value; None if that would drop a whole stage or rule."""
    owner = None
    for key in path:
        if isinstance(value, dict):
            if key not in value:
                return None
            owner = value, key
        elif not isinstance(value, list) or not isinstance(key, int) or key >= len(value):
            break
        value = value[key]
    return None if owner and owner[1] in ("stages", "rules", "labels", "params", "extends") else owner
