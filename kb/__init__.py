"""The rule language and its inference engine. Knows no images."""
