"""Edits a pack's text in place, so that its comments, order and layout stay exactly as they are.

The parser says where each value starts and ends. Loading and dumping the file would reflow all of it.
"""

import json
import textwrap
from collections.abc import Callable
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode

from tumorules.kb.source import dump_yaml


def set_param(text: str, name: str, value: float) -> str:
    """
    >>> set_param("params:\\n  a: {value: 1, doc: A.}  # why\\n", "a", 2.5)
    'params:\\n  a: {value: 2.5, doc: A.}  # why\\n'
    """
    source, number = _Source(text), int(value) if value.is_integer() else value
    params = _child(source.root, "params")
    if params is None:
        return source.append(source.root, {"params": {name: number}})
    param = _child(params, name)
    if param is None:
        return source.append(params, {name: number})
    written = param if isinstance(param, ScalarNode) else _child(param, "value")
    return source.replace(written, str(number))


def switch_rule(text: str, rule: str, *, is_on: bool) -> str:
    source = _Source(text)
    listed = _child(source.root, "disable")
    if listed is None:
        return text if is_on else source.append(source.root, {"disable": [rule]})
    items = [listed] if isinstance(listed, ScalarNode) else listed.value
    kept = [item.value for item in items if item.value != rule]
    if is_on == (len(kept) == len(items)):
        return text
    if isinstance(listed, ScalarNode) or listed.flow_style:
        return source.replace(listed, f"[{', '.join(kept if is_on else [*kept, rule])}]")
    if not is_on:
        return source.append(listed, [rule])
    dropped = {item.start_mark.line for item in items if item.value == rule}
    if not kept:  # a key without a value is not a list
        dropped |= {key.start_mark.line for key, value in source.root.value if value is listed}
    return "".join(_comment_of(line) if n in dropped else line for n, line in enumerate(source.lines))


def copy_rule(text: str, stage: str, rule: dict[str, Any]) -> str:
    """Write an inherited rule out, so that it can be changed."""
    source = _Source(text)
    stages, whole_stage = _child(source.root, "stages"), {"name": stage, "rules": [rule]}
    if stages is None:
        return source.append(source.root, {"stages": [whole_stage]})
    own = _find(stages, "name", stage)
    if own is None:
        return source.append(stages, [whole_stage])
    rules = _child(own, "rules")
    if rules is None:
        return source.append(own, {"rules": [rule]})
    return text if _find(rules, "id", rule["id"]) else source.append(rules, [rule])


def _child(mapping: Any, name: str) -> Any:
    return next((value for key, value in mapping.value if key.value == name), None)


def _find(items: SequenceNode, key: str, value: str) -> Any:
    return next((item for item in items.value if getattr(_child(item, key), "value", None) == value), None)


def _comment_of(line: str) -> str:
    """Rule ids have no '#', so one on their line starts a comment."""
    return line[line.index("#") :] if "#" in line else ""


class _Source:
    """The text of a pack that loads without errors."""

    def __init__(self, text: str) -> None:
        self.text = text if text.endswith("\n") else text + "\n"
        self.lines = [line + "\n" for line in self.text.split("\n")[:-1]]
        self.root = YAML(typ="safe").compose(self.text)

    def offset(self, line: int, column: int) -> int:
        return sum(map(len, self.lines[:line])) + column

    def replace(self, node: Node, new: str) -> str:
        start, end = (self.offset(mark.line, mark.column) for mark in (node.start_mark, node.end_mark))
        return self.text[:start] + new + self.text[end:]

    def append(self, node: Any, entries: dict[str, Any] | list[Any]) -> str:
        """Add entries at the end of a mapping or a list, in its style."""
        if node.flow_style:
            mark = _end_of_last(node, lambda _: False) if node.value else node.end_mark
            at = self.offset(mark.line, mark.column) - (not node.value)
            new = ", " * bool(node.value) + json.dumps(entries, ensure_ascii=False)[1:-1]
        else:
            mark = _end_of_last(node, lambda last: not isinstance(last, ScalarNode) and not last.flow_style)
            at = self.offset(mark.line + bool(mark.column), 0)
            new = textwrap.indent(dump_yaml(entries), " " * node.start_mark.column)
        return self.text[:at] + new + self.text[at:]


def _end_of_last(node: Any, descends: Callable[[Any], bool]) -> Any:
    """A block's own end lies past the comments that follow it, so this is that of its last value."""
    last = node.value[-1][1] if isinstance(node, MappingNode) else node.value[-1]
    return _end_of_last(last, descends) if descends(last) else last.end_mark
