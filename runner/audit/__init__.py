"""Reads a run folder and explains it."""
