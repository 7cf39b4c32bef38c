"""Turns the text of an expression into type-checked nodes.

Python's parser only supplies the syntax tree. Whatever is not listed here is refused, and nothing is executed.
"""

from __future__ import annotations

import ast
import re
import warnings
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from math import isfinite

from tumorules.kb import expressions as x
from tumorules.kb import limits
from tumorules.kb.errors import suggest
from tumorules.kb.source import QUOTE_HINT
from tumorules.kb.terms import Term
from tumorules.kb.vocabulary import Function, Type, Vocabulary

SYMBOLS: dict[type[ast.AST], str] = {
    **{ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "**"},
    **{ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Eq: "==", ast.NotEq: "!="},
}
NUMERIC = (Type.NUMBER, Type.MAP)
SPECIAL_FORMS = ("has", "first", *x.AGGREGATES)


class ExpressionError(Exception):
    """Its arguments are the message and the fix."""


@dataclass
class Names:
    """Everything that a pack's expressions can name."""

    vocabulary: Vocabulary
    params: dict[str, float] = field(default_factory=dict)
    terms: dict[str, tuple[Term, tuple[x.Node, ...]]] = field(default_factory=dict)
    types: dict[str, Type] = field(default_factory=dict)  # of maps, layers and values
    attributes: dict[str, Type] = field(default_factory=dict)
    words: dict[str, set[str]] = field(default_factory=dict)  # that each text value or attribute can take, by key


@dataclass(frozen=True)
class Parser:
    names: Names
    variables: frozenset[str] = frozenset()
    subject: str | None = None  # the variable that a bare `volume` or `flair.mean` speaks of
    in_aggregate: bool = False

    def parse(self, text: str, expected: Type) -> x.Node:
        return self.typed(_syntax_tree(text), *(NUMERIC if expected is Type.MAP else (expected,)))

    def typed(self, tree: ast.expr, *expected: Type) -> x.Node:
        node = self.node(tree)
        if node.type not in expected:
            fixes = {
                (Type.MAP, Type.NUMBER): f"Take a statistic of it, such as LAYER.{node.text}.mean.",
                (Type.MAP, Type.MASK): f"Compare it with a number, such as {node.text} > 1.",
                (Type.NUMBER, Type.TRUTH): f"Compare it with a number, such as {node.text} > 1.",
                (Type.TEXT, Type.TRUTH): f'Compare it with a word, such as {node.text} == "yes".',
                (Type.MASK, Type.TRUTH): "Measure it, such as LAYER.volume > 0, or take a statistic: c.MAP.mean > 1.",
                (Type.MASK, Type.NUMBER): "Measure it, such as LAYER.volume.",
            }
            fix = fixes.get((node.type, expected[0]), "")
            raise ExpressionError(f"'{node.text}' is a {node.type}, where a {' or '.join(expected)} is needed.", fix)
        return node

    def node(self, tree: ast.expr) -> x.Node:
        text = (getattr(tree, "written", None) or ast.unparse(tree)).replace("'", '"')
        match tree:
            case ast.Constant(value=bool(value)):
                return x.Constant(text, Type.TRUTH, value=value)
            case ast.Constant(value=int(number) | float(number)) if abs(number) < 1e300 and isfinite(number):
                return x.Constant(text, Type.NUMBER, value=float(number))
            case ast.Constant(value=str(word)):
                return x.Constant(text, Type.TEXT, value=word)
            case ast.Name(id=name):
                return self.name(name)
            case ast.Attribute():
                return self.member(tree, [], text)
            case ast.Call(func=ast.Attribute() as member, args=arguments, keywords=[]):
                return self.member(member, arguments, text)
            case ast.Call(func=ast.Name(id=name), args=arguments, keywords=[]):
                return self.call(name, arguments, text)
            case ast.UnaryOp(op=ast.Not(), operand=operand):
                inner = self.typed(operand, Type.TRUTH, Type.MASK)
                return x.Not(text, inner.type, (inner,))
            case ast.UnaryOp(op=ast.USub(), operand=operand):
                inner = self.typed(operand, *NUMERIC)
                return x.Arithmetic(text, inner.type, (x.Constant("0", Type.NUMBER, value=0.0), inner), symbol="-")
            case ast.BinOp(left=left, op=op, right=right) if type(op) in SYMBOLS:
                sides = (self.typed(left, *NUMERIC), self.typed(right, *NUMERIC))
                return x.Arithmetic(text, _widest(sides), sides, symbol=SYMBOLS[type(op)])
            case ast.BoolOp(op=op, values=[first, *rest]):
                head = self.typed(first, Type.TRUTH, Type.MASK)
                parts = (head, *(self.typed(value, head.type) for value in rest))
                return (x.And if isinstance(op, ast.And) else x.Or)(text, head.type, parts)
            case ast.Compare(left=left, ops=[op], comparators=[right]):
                return self.comparison(left, op, right, text)
            case ast.Compare(left=left, ops=ops, comparators=rights):
                links = zip([left, *rights], ops, rights, strict=False)
                chain = self.node(ast.BoolOp(ast.And(), [ast.Compare(a, [op], [b]) for a, op, b in links]))
                return x.And(text, chain.type, chain.children)
        fix = "Use names, numbers with a decimal point, + - * / **, comparisons, and, or, not, and listed functions."
        raise ExpressionError(f"'{text}' is not part of the rule language.", fix)

    def name(self, name: str) -> x.Node:
        names = self.names
        if name in self.variables:
            return x.FactVoxels(name, Type.MASK, variable=name)
        if name in ("true", "false"):
            return x.Constant(name, Type.TRUTH, value=name == "true")
        if self.subject and name in names.attributes:
            return x.Attribute(name, names.attributes[name], variable=self.subject, name=name)
        if name in names.params:
            return x.Param(name, Type.NUMBER, name=name)
        if name in names.types:
            kind = names.types[name]
            return (x.Voxels if kind in (Type.MAP, Type.MASK) else x.Value)(name, kind, name=name)
        of_facts = [*names.attributes, *names.vocabulary.names("measure")]
        if name in of_facts:
            return self.measure(self.implied_subject(name), name, [], name)
        if any(name in words for words in names.words.values()):
            raise ExpressionError(f"Unknown name '{name}'.", f'If it is a word, put it in quotes: "{name}".')
        known = [*names.params, *names.types, *self.variables, *(of_facts if self.subject else ())]
        raise ExpressionError(f"Unknown name '{name}'.", suggest(name, known))

    def implied_subject(self, text: str) -> x.Node:
        if self.subject is None:
            example = min(self.variables, default="LAYER")
            raise ExpressionError(f"'{text}' does not say of what.", f"Write it as {example}.{text}.")
        return x.FactVoxels(self.subject, Type.MASK, variable=self.subject)

    def member(self, tree: ast.Attribute, arguments: list[ast.expr], text: str) -> x.Node:
        owner, name = tree.value, tree.attr
        if isinstance(owner, ast.Attribute):
            subject, feature = self.typed(owner.value, Type.MASK), self.map_named(owner.attr)
        elif isinstance(owner, ast.Name) and self.name(owner.id).type is Type.MAP:
            subject, feature = self.implied_subject(text), self.map_named(owner.id)
        else:
            return self.measure(self.typed(owner, Type.MASK), name, arguments, text)
        function = self.function("statistic", name)
        given = self.arguments(function, arguments)
        key = f"{feature.text}.{_call_text(name, given)}"
        return x.Measure(text, Type.NUMBER, (subject, feature, *given), function=function, key=key)

    def map_named(self, name: str) -> x.Node:
        maps = [known for known, kind in self.names.types.items() if kind is Type.MAP]
        if name not in maps:
            raise ExpressionError(f"Unknown map '{name}'.", suggest(name, maps))
        return self.name(name)

    def measure(self, subject: x.Node, name: str, arguments: list[ast.expr], text: str) -> x.Node:
        attributes = self.names.attributes if isinstance(subject, x.FactVoxels) else {}
        if isinstance(subject, x.FactVoxels) and name in attributes and not arguments:
            return x.Attribute(text, attributes[name], variable=subject.variable, name=name)
        measures = self.names.vocabulary.names("measure")
        if name not in measures:
            is_map = self.names.types.get(name) is Type.MAP
            fix = f"Add a statistic, such as {text}.mean." if is_map else suggest(name, [*measures, *attributes])
            raise ExpressionError(f"Unknown measure or attribute '{name}'.", fix)
        function = self.function("measure", name)
        given = self.arguments(function, arguments)
        return x.Measure(text, Type.NUMBER, (subject, *given), function=function, key=_call_text(name, given))

    def function(self, form: str, name: str) -> Function:
        if function := self.names.vocabulary.functions.get((form, name)):
            return function
        known = [*self.names.vocabulary.names(form), *(SPECIAL_FORMS if form == "operation" else ())]
        is_statistic = name in self.names.vocabulary.names("statistic")
        fix = f"A statistic is written LAYER.MAP.{name}." if is_statistic else suggest(name, known)
        raise ExpressionError(f"Unknown {form} '{name}'.", fix)

    def arguments(self, function: Function, trees: list[ast.expr]) -> tuple[x.Node, ...]:
        declared = function.arguments
        if not sum(not argument.optional for argument in declared) <= len(trees) <= len(declared):
            raise ExpressionError(f"'{function.name}' got {len(trees)} arguments.", f"Write {function.signature}.")
        return tuple(
            self.typed(tree, *(NUMERIC if argument.type is Type.MAP else (argument.type,)))
            for argument, tree in zip(declared, trees, strict=False)
        )

    def call(self, name: str, trees: list[ast.expr], text: str) -> x.Node:
        match name, trees:
            case "has", [tree]:
                return x.Has(text, Type.TRUTH, (self.typed(tree, Type.MAP, Type.NUMBER),))
            case "first", [_, _, *_]:
                choices = tuple(self.typed(tree, *NUMERIC) for tree in trees)
                if _widest(choices) is Type.MAP:  # so that a number chosen in place of a map has voxels too
                    as_map = self.function("operation", "constant")
                    choices = tuple(
                        c if c.type is Type.MAP else x.Call(c.text, Type.MAP, (c,), function=as_map) for c in choices
                    )
                return x.First(text, choices[0].type, choices)
            case _, [ast.GeneratorExp() as tree] if name in x.AGGREGATES:
                return self.aggregate(name, tree, text)
            case _ if name in SPECIAL_FORMS:
                usage = {"has": "has(t2)", "first": "first(t2, 0)"}.get(name, f"{name}(r.volume for r in region)")
                raise ExpressionError(f"'{text}' has the wrong arguments.", f"Write it as in {usage}.")
        vocabulary = self.names.vocabulary
        if name in vocabulary.names("measure") and name not in vocabulary.names("operation"):
            return self.measure(self.implied_subject(text), name, trees, text)
        function = self.function("operation", name)
        given = self.arguments(function, trees)
        on_numbers = function.elementwise and all(node.type is Type.NUMBER for node in given)
        return x.Call(text, Type.NUMBER if on_numbers else function.returns, given, function=function)

    def aggregate(self, name: str, tree: ast.GeneratorExp, text: str) -> x.Node:
        match tree.generators:
            case [ast.comprehension(target=ast.Name(id=variable), iter=ast.Name(id=kind), ifs=tests, is_async=0)]:
                if self.in_aggregate:
                    raise ExpressionError("Aggregates nest past the limit of 1 level.", "Measure the inner one first.")
                self.check_pattern(variable, kind)
                inner = replace(self, variables=self.variables | {variable}, subject=variable, in_aggregate=True)
                value = inner.typed(tree.elt, *((Type.MASK, Type.NUMBER) if name == "count" else (Type.NUMBER,)))
                children = (value, *(inner.typed(test, Type.TRUTH) for test in tests))
                return x.Aggregate(text, Type.NUMBER, children, name=name, variable=variable, kind=kind)
        raise ExpressionError(f"'{text}' is not an aggregate.", f"Write it as in {name}(r.volume for r in region).")

    def check_pattern(self, variable: str, kind: str) -> None:
        if kind not in self.names.vocabulary.kinds:
            raise ExpressionError(f"Unknown kind of fact '{kind}'.", suggest(kind, self.names.vocabulary.kinds))
        if variable in self.variables or variable in self.names.types or variable in self.names.params:
            raise ExpressionError(f"The name '{variable}' is already in use.", "Call the fact something else.")

    def comparison(self, left: ast.expr, op: ast.cmpop, right: ast.expr, text: str) -> x.Node:
        if isinstance(op, ast.IsNot | ast.NotIn):
            inner = self.node(ast.Compare(left, [ast.Is() if isinstance(op, ast.IsNot) else ast.In()], [right]))
            if inner.type is Type.MAP:
                raise ExpressionError("'is not' does not apply to a map.", f"Write 1 - ({inner.text}).")
            return x.Not(text, inner.type, (inner,))
        if isinstance(op, ast.In):
            if not isinstance(right, ast.List | ast.Tuple) or not right.elts:
                raise ExpressionError(f"'{text}' has no list.", 'Write it as in role in ["a", "b"].')
            choices = tuple(self.node(ast.Compare(left, [ast.Eq()], [choice])) for choice in right.elts)
            return x.Or(text, choices[0].type, choices)
        if isinstance(op, ast.Is):
            name = ast.unparse(right)
            if name not in self.names.terms:
                fix = f"{suggest(name, self.names.terms)} To compare values, use ==."
                raise ExpressionError(f"Unknown term {name!r}.", fix)
            (term, points), value = self.names.terms[name], self.typed(left, *NUMERIC)
            return x.Fuzzy(text, Type.MAP if value.type is Type.MAP else Type.TRUTH, (value, *points), term=term)
        symbol = SYMBOLS[type(op)]
        first = self.typed(left, *NUMERIC, *((Type.TEXT, Type.TRUTH) if symbol in ("==", "!=") else ()))
        sides = (first, self.typed(right, *(NUMERIC if first.type in NUMERIC else (first.type,))))
        for named, word in (sides, sides[::-1]):
            if named.type is Type.TEXT and isinstance(word, x.Constant) and named.reads:
                words = self.names.words.get(min(named.reads), set()) | {"unknown"}
                if word.value not in words:
                    raise ExpressionError(f"No rule makes {named.text} {word.text}.", suggest(word.value, words))
        return x.Comparison(text, Type.MASK if _widest(sides) is Type.MAP else Type.TRUTH, sides, symbol=symbol)


def split_pattern(text: str) -> tuple[str, str | None]:
    """The kind and the condition of `cluster where ...`."""
    kind, *condition = re.split(r"\s+where\b", text.strip(), maxsplit=1)
    return kind, condition[0] if condition else None


def _widest(nodes: tuple[x.Node, ...]) -> Type:
    return Type.MAP if any(node.type is Type.MAP for node in nodes) else Type.NUMBER


def _call_text(name: str, arguments: tuple[x.Node, ...]) -> str:
    return f"{name}({', '.join(node.text for node in arguments)})" if arguments else name


SLIPS: Mapping[str, str] = {
    r"[“”‘’]": "Use straight quotes.",  # noqa: RUF001
    r"(?<![<>=!])=(?!=)": "Compare with ==, <= or >=.",
    r"\b(AND|OR|NOT)\b|&&|\|\|": "Write and, or, not in lowercase words.",
    r"\d ?(mm|ml|mL|%)": "Leave out the unit: lengths are in mm and volumes in mL.",
}


def _syntax_tree(text: str) -> ast.expr:
    text = " ".join(text.split())
    if len(text) > limits.EXPRESSION_CHARACTERS:
        message = f"The expression is over the limit of {limits.EXPRESSION_CHARACTERS:,} characters."
        raise ExpressionError(message, "Split it into steps.")
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(text, mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        fixes = [fix for pattern, fix in SLIPS.items() if re.search(pattern, text)]
        fix = QUOTE_HINT if text.count("(") > text.count(")") else next(iter(fixes), "")
        raise ExpressionError(
            f"Cannot read '{text[:80]}': {getattr(error, 'msg', 'it is nested too deeply')}.", fix
        ) from None
    level: list[ast.AST] = [tree]
    for _ in range(limits.EXPRESSION_DEPTH):
        level = [child for node in level for child in ast.iter_child_nodes(node)]
    if level:
        message = f"The expression nests past the limit of {limits.EXPRESSION_DEPTH} levels."
        raise ExpressionError(message, "Split it into steps.")
    encoded = text.encode()
    for node in ast.walk(tree):
        if isinstance(node, ast.expr):  # the trace quotes each part as its author wrote it
            vars(node)["written"] = encoded[node.col_offset : node.end_col_offset].decode()
    return tree
