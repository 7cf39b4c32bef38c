"""Edits a pack's text in place, so that its comments, order and layout stay exactly as they are.

The parser says where each value starts and ends. Loading and dumping the file would reflow all of it.
"""

import json
import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from ruamel.yaml import YAML, events

from tumorules.kb.errors import InputError
from tumorules.kb.source import dump_yaml


@dataclass
class _Node:
    event: Any  # the one that starts it
    end: Any
    children: list["_Node"] = field(default_factory=list)  # in a mapping, keys and values in turn

    @property
    def word(self) -> str | None:
        return getattr(self.event, "value", None)

    @property
    def is_block(self) -> bool:
        return bool(self.children) and not self.event.flow_style

    @property
    def items(self) -> list["_Node"]:
        if isinstance(self.event, events.AliasEvent):
            raise InputError(f"Line {self.event.start_mark.line + 1} has an alias. Make this edit in the text.")
        return self.children

    def child(self, key: str) -> "_Node | None":
        pairs = zip(self.items[::2], self.items[1::2], strict=False)
        return next((value for name, value in pairs if name.word == key), None)

    def find(self, key: str, word: str) -> "_Node | None":
        return next((item for item in self.items if (value := item.child(key)) and value.word == word), None)


def set_param(text: str, name: str, value: float) -> str:
    """
    >>> set_param("params:\\n  a: {value: 1, doc: A.}  # why\\n", "a", 2.5)
    'params:\\n  a: {value: 2.5, doc: A.}  # why\\n'
    """
    source, number = _Source(text), int(value) if value.is_integer() else value
    params = source.root.child("params")
    if params is None:
        return source.append(source.root, {"params": {name: number}})
    param = params.child(name)
    if param is None:
        return source.append(params, {name: number})
    return source.replace(param.child("value") or param, str(number))


def switch_rule(text: str, rule: str, *, is_on: bool) -> str:
    source = _Source(text)
    listed = source.root.child("disable")
    if listed is None:
        return text if is_on else source.append(source.root, {"disable": [rule]})
    items = [listed] if listed.word else listed.items
    kept = [str(item.word) for item in items if item.word != rule]
    if is_on == (len(kept) == len(items)):
        return text
    if not listed.is_block:
        return source.replace(listed, f"[{', '.join(kept if is_on else [*kept, rule])}]")
    if not is_on:
        return source.append(listed, [rule])
    dropped = {item.event.start_mark.line for item in items if item.word == rule}
    if not kept:  # a key without a value is not a list
        dropped |= {key.event.start_mark.line for key in source.root.items[::2] if key.word == "disable"}
    return "".join(_comment_of(line) if n in dropped else line for n, line in enumerate(source.lines))


def copy_rule(text: str, stage: str, rule: dict[str, Any]) -> str:
    """Write an inherited rule out, so that it can be changed."""
    source = _Source(text)
    stages, whole_stage = source.root.child("stages"), {"name": stage, "rules": [rule]}
    if stages is None:
        return source.append(source.root, {"stages": [whole_stage]})
    own = stages.find("name", stage)
    if own is None:
        return source.append(stages, [whole_stage])
    rules = own.child("rules")
    if rules is None:
        return source.append(own, {"rules": [rule]})
    return text if rules.find("id", rule["id"]) else source.append(rules, [rule])


def _comment_of(line: str) -> str:
    """Rule ids have no '#', so one on their line starts a comment."""
    return line[line.index("#") :] if "#" in line else ""


class _Source:
    """The text of a pack that loads without errors."""

    def __init__(self, text: str) -> None:
        self.text = text if text.endswith("\n") else text + "\n"
        self.lines = re.findall(r"(?s).*?[\n\r\x85\u2028\u2029]", self.text)  # as the parser counts them
        stream = YAML(typ="safe").parse(self.text)
        self.root = _read(next(event for event in stream if isinstance(event, events.NodeEvent)), stream)

    def offset(self, line: int, column: int) -> int:
        return sum(map(len, self.lines[:line])) + column

    def replace(self, node: _Node, new: str) -> str:
        start, end = (self.offset(mark.line, mark.column) for mark in (node.event.start_mark, node.end))
        has_anchor = node.event.anchor and not isinstance(node.event, events.AliasEvent)
        return self.text[:start] + (f"&{node.event.anchor} " if has_anchor else "") + new + self.text[end:]

    def append(self, node: _Node, entries: dict[str, Any] | list[Any]) -> str:
        """Add entries at the end of a mapping or a list, in its style."""
        if node.is_block:
            last = node
            while last.is_block:  # a block's own end lies past the comments that follow it
                last = last.children[-1]
            at = self.offset(last.end.line + bool(last.end.column), 0)
            first, line = node.children[0].event.start_mark, self.lines[node.event.end_mark.line]
            column = first.column if isinstance(entries, dict) else line.index("-")
            new = textwrap.indent(dump_yaml(entries), " " * column)
        else:
            mark = node.items[-1].end if node.items else node.event.end_mark
            at = self.offset(mark.line, mark.column)
            new = ", " * bool(node.items) + json.dumps(entries, ensure_ascii=False)[1:-1]
        return self.text[:at] + new + self.text[at:]


def _read(event: Any, stream: Iterator[Any]) -> _Node:
    node = _Node(event, event.end_mark)
    if isinstance(event, events.CollectionStartEvent):
        while not isinstance(inner := next(stream), events.CollectionEndEvent):
            node.children.append(_read(inner, stream))
        node.end = inner.end_mark
    return node
