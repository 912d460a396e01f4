"""From text to a tree of nodes."""

import re
from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import Any

from lark import Lark, Token, Transformer, UnexpectedInput, UnexpectedToken

from rules.dice._errors import MAX_BRACKETS, DiceError, at
from rules.dice._games import read_game
from rules.dice._grammar import GRAMMAR, LABEL, PLAIN_SIGNS, SUM, DiceLexer
from rules.dice._groups import comparison_in, integer, keep_in, read_group, squeeze
from rules.dice._habits import refuse_ending, refuse_opening
from rules.dice._roller import DiceRoller
from rules.dice._syntax import BestOf, Brackets, Chain, Negative, Node, Number, Operation, Play, Pool

_BRACKET_OR_LABEL = re.compile(rf"[(){{}}]|{LABEL}")
_SUM = re.compile(SUM, re.IGNORECASE)
_OPERATORS = {sign: sign.translate(PLAIN_SIGNS) for sign in "+-−–—*×/÷"} | {"x": "*", "X": "*"}
_WORD = re.compile(r"\w+(?![\w(])")
_COUNT_APART = re.compile(r"([0-9]+)\s+(d[0-9]+)", re.IGNORECASE)


def outline(text: str) -> tuple[Node, dict[str, Token]]:
    """A roll's arithmetic, and the tokens around it by their names in the grammar."""
    try:
        parts: Any = _PARSER.parse(text)
    except UnexpectedInput as error:
        raise _syntax_error(error, text) from None
    root = parts.pop(1 if type(parts[0]) is Token else 0)
    tokens = {part.type: part for part in parts} if parts else {}
    if text.count("(") + text.count("{") > MAX_BRACKETS:
        _check_brackets(text.removesuffix(tokens.get("COMMENT", "")))
    return root, tokens


def counting(pool: Pool, comparison: Token) -> Pool:
    with at(comparison.start_pos):
        return replace(pool, hits=comparison_in(comparison))


def counted(node: Node) -> Pool | None:
    """The group, if `node` is a group that counts successes and nothing more."""
    if type(node) is Brackets and type(node.inner) is Pool and node.inner.hits:
        return replace(node.inner, label=f"{node.inner.label} {node.label}".strip()) if node.label else node.inner
    return None


class _Builder(Transformer[Token, Any]):
    """Makes a node as the parser finishes each rule, so that no lark tree is ever built."""

    def start(self, parts: list[Token | Node]) -> list[Token | Node]:
        return parts

    def sum(self, parts: list[Any]) -> Node:
        """Terms with an operator between each pair; `*` and `/` bind before `+` and `-`."""
        rest = iter(parts)
        first = _term(next(rest))
        steps: list[Operation] = []
        for token in rest:
            place = token.start_pos
            operand = Number(integer(token[1:], place + 1)) if token.type == "BONUS" else _term(next(rest))
            step = Operation(_OPERATORS[token[0]], operand, place)
            if step.sign in "+-":
                steps.append(step)
            elif steps:
                steps[-1] = replace(steps[-1], operand=_product(steps[-1].operand, step))
            else:
                first = _product(first, step)
        return Chain(first, tuple(steps)) if steps else first

    def signed(self, parts: list[Any]) -> Node:
        term = _term(parts[1])
        if parts[0] == "+":
            return term
        return term.inner if isinstance(term, Negative) else Negative(term)

    def labelled(self, parts: list[Token]) -> Node:
        return _term(parts[0], _label(parts[1]))

    def brackets(self, parts: list[Any]) -> Brackets:
        return Brackets(_in_brackets(parts[1], parts[2]), _label(parts[-1]))

    def best_of(self, parts: list[Any]) -> BestOf:
        rolls = tuple(_in_brackets(part, then) for part, then in pairwise(parts) if not isinstance(part, Token))
        token = parts[-2] if parts[-1].type == "LABEL" else parts[-1]
        with at(token.start_pos):
            keep = keep_in(token)
            if not rolls[keep.ranks(len(rolls))]:
                raise DiceError("That would drop every roll in the list.")
        return BestOf(rolls, keep, _label(parts[-1]))


_PARSER = Lark(GRAMMAR, parser="lalr", lexer=DiceLexer, transformer=_Builder(), maybe_placeholders=False)


def refuse_count_apart(text: str, pool: Pool) -> None:
    """`1d20+5 d4` could be five d4s, or a bonus and a d4 with its sign forgotten."""
    if found := _COUNT_APART.match(text, pool.position):
        count, die = found[1], found[2].lower()
        raise DiceError(f"Is that {count}+1{die}, or {count}{die}? Write the one that you mean.", "", found.end(1))


def _in_brackets(inner: Node, then: Token) -> Node:
    if then.type != "COMPARISON":
        return counted(inner) or inner
    if not isinstance(inner, Pool):
        raise DiceError("A test of the total goes at the end, outside the brackets.", "", then.start_pos)
    return counting(inner, then)


def _worked_out(group: int, found: re.Match[str]) -> str:
    """`(2+1)`, in the group that starts at `group`, as `00003`. Everything keeps its place, for errors to point at."""
    arithmetic, _ = outline(" " * (group + found.start()) + found[0])
    if (value := DiceRoller(lambda sides: 0).evaluate(arithmetic).total) < 1:
        raise DiceError(f"That comes to {value}, but dice and their sides take a whole number of 1 or more.", "", group)
    return str(value).zfill(len(found[0]))


def _term(part: Token | Node, label: str = "") -> Node:
    """A group that counts goes in brackets, which is how it is written inside arithmetic."""
    if not isinstance(part, Token):
        return part
    if part.type == "NUMBER":
        return Number(integer(part.value, part.start_pos), label)
    if part.type == "GROUP":
        start = part.start_pos or 0
        pool = read_group(_SUM.sub(partial(_worked_out, start), part) if "(" in part else part.value, start)
        pool = replace(pool, label=label) if label else pool
        return Brackets(pool) if pool.hits else pool
    written = squeeze(part)
    with at(part.start_pos):
        return Play(written, read_game(written), label, part.start_pos or 0)


def _product(left: Node, step: Operation) -> Chain:
    if step.sign == "/" and isinstance(step.operand, Number) and step.operand.value == 0:
        raise DiceError("That divides by zero.", "", step.position)
    return Chain(left.first, (*left.steps, step)) if type(left) is Chain else Chain(left, (step,))


def _label(last: Token) -> str:
    return last[1:-1].strip() if last.type == "LABEL" else ""


def _check_brackets(text: str) -> None:
    depth = 0
    for match in _BRACKET_OR_LABEL.finditer(text):
        depth += (match[0] in "({") - (match[0] in ")}")
        if depth > MAX_BRACKETS:
            raise DiceError(f"Brackets may go at most {MAX_BRACKETS} levels deep.", position=match.start())


def _syntax_error(error: UnexpectedInput, text: str) -> DiceError:
    if not text.strip():
        return DiceError("There is nothing to roll; try something like 1d20+5.", text)
    refuse_opening(text)
    if isinstance(error, UnexpectedToken) and (error.expected == {"KEEP"} or (error.token == "}" and "," in text)):
        return DiceError("Say which of the rolls to keep, as in {1d8+2, 1d6}kh1.", text, error.pos_in_stream)
    if isinstance(error, UnexpectedToken) and error.token.type == "$END":
        problem = "A number or some dice must come next." if "NUMBER" in error.expected else None
        return DiceError(problem or "A bracket is never closed.", text, len(text.rstrip()))
    position = error.pos_in_stream or 0
    before, culprit = text[:position].strip(), text[position]
    expects_term = not before or before[-1].translate(PLAIN_SIGNS) in "+-*/({,#"
    word = _WORD.match(text, position) if expects_term else None
    if not word:
        refuse_ending(text, position)
    if culprit == "[":
        message = "A label goes after its term and inside one pair of square brackets, as in 1d8[fire]."
    elif culprit == ")" and before.count("(") <= before.count(")"):
        message = "That closing bracket has no opening one."
    elif culprit in "<>=≤≥":
        message = "A roll takes one comparison, with a whole number, as in 1d20+5>=15."
    elif culprit == ";":
        message = "Dice must come after a ;, as in 1d20+5; 1d8+3."
    elif culprit == "@":
        message = "A sheet's values work in /roll and /odds, on a server where you have a character."
    elif expects_term:
        message = f"A number or dice such as 2d6 should start at character {position + 1}."
    else:
        message = f"That stops being dice notation at character {position + 1}."
    refusal = DiceError(message, text, position)
    refusal.word = word[0] if word else ""
    return refusal
