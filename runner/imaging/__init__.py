"""General image operations and measures: pure functions of arrays in (z, y, x) order, with lengths in mm."""
