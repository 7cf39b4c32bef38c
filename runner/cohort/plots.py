"""Places the marks of plots."""
