"""The demo and its synthetic head."""
