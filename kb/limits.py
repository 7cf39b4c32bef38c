"""Packs get shared, so everything that one can ask for is bounded."""

DESCRIBED: dict[str, int] = {}


def _limit(value: int, what: str) -> int:
    DESCRIBED[what] = value
    return value


FILE_BYTES = _limit(500_000, "Bytes in a file")
YAML_VALUES = _limit(50_000, "Values in a file, with every alias written out")
YAML_DEPTH = _limit(20, "Levels of YAML nesting")
PACK_FILES = _limit(32, "Files read through `include` and `extends`")
RULES = _limit(2_000, "Rules")
MAPS = _limit(200, "Maps")
EXPRESSION_CHARACTERS = _limit(1_000, "Characters in an expression")
EXPRESSION_DEPTH = _limit(30, "Levels of nesting in an expression")
PATTERNS = _limit(4, "Patterns under `when`, and under `unless`")
TESTS = _limit(24, "Tests joined by `and` in a rule's patterns")
JOIN_COMBINATIONS = _limit(250_000, "Combinations of facts that a rule joins")
FACTS = _limit(5_000, "Facts of one kind, in the volume or in one slice")
FIRINGS = _limit(10_000, "Firings of one stage, on the volume or on one slice")
ROUNDS = _limit(25, "Times that one rule finds new matches in one stage")
