"""The studio: a local page on which a pack is edited beside its result."""
