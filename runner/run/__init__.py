"""Runs a pack on an exam."""
