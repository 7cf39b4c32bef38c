"""The words that packs can use. Declaring them imports no numerical library.

Every module here lists its declarations in `WORDS`, and so does the target of a `tumorules.words` entry point.
"""
