"""Fuzzy c-means, its semi-supervised form and self-organizing maps: arrays in, a result object out."""
