"""Packs get shared, so everything that one can ask for is bounded."""

FILE_BYTES = 500_000
YAML_VALUES = 50_000  # counted with every alias written out
YAML_DEPTH = 20
PACK_FILES = 32  # read through `include` and `extends`
RULES = 2_000
MAPS = 200
EXPRESSION_CHARACTERS = 1_000
EXPRESSION_DEPTH = 30
PATTERNS = 4  # under `when` in one rule
TESTS = 24  # joined by `and` in one rule
JOIN_COMBINATIONS = 250_000
FACTS = 5_000  # in the volume, or in one slice
FIRINGS = 10_000  # in one stage on the volume, or on one slice
ROUNDS = 25  # times that one rule may find new matches in one stage
