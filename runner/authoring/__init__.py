"""Helps people who write packs."""
