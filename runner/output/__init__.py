"""Writes the run folder."""
