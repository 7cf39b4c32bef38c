"""Joins rules, clustering and images."""
