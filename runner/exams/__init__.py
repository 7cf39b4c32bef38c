"""Finds, reads and aligns the files of an exam."""
