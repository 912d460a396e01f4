"""From the text of one roll to an Expression, refusing whatever can be refused without rolling."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from lark import Token

from rules.dice._builder import counted, counting, outline, refuse_count_apart
from rules.dice._comments import read_comment
from rules.dice._errors import MAX_CHARACTERS, MAX_DICE, MAX_REPEATS, TOO_LONG, TOO_MANY_DICE, DiceError, at
from rules.dice._groups import comparison_in, read_group
from rules.dice._habits import notes, refuse_comment, refuse_opening
from rules.dice._modifiers import Comparison, Explode, Keep, Unique
from rules.dice._pasted import cleaned, place_as_typed
from rules.dice._several import split
from rules.dice._syntax import (
    BestOf,
    Brackets,
    Chain,
    Expression,
    Negative,
    Node,
    Number,
    Operation,
    Play,
    Pool,
    leaves,
    write,
)

_D20 = range(1, 21)
_PLAIN_TERM = r"(?:(?:[1-9][0-9]{0,2})?d[1-9][0-9]{0,2}(?:k[hl]?[1-9])?|[0-9]{1,9})"
_PLAIN_SUM = re.compile(rf"{_PLAIN_TERM}(?:[-+]{_PLAIN_TERM}){{0,7}}")
_SIGNED_TERM = re.compile(r"([-+]?)([^-+]+)")


def is_plain(text: str) -> bool:
    """A short sum such as `1d20+5`, as most rolls are. It is within every limit, and is no macro's name."""
    return _PLAIN_SUM.fullmatch(text) is not None


@lru_cache(maxsize=1024)
def parse(text: str) -> Expression:
    """Read one roll, or raise a DiceError that points at the trouble."""
    if is_plain(text):
        return _plain_sum(text)
    if len(text) > MAX_CHARACTERS:
        raise DiceError(TOO_LONG, text, MAX_CHARACTERS)
    try:
        first, *others = split(cleaned(text))
        if others:
            raise DiceError("Only /roll takes several rolls at once.", position=len(first))
        return _expression(first, text)
    except DiceError as error:
        error.text = text
        if error.position is not None:
            error.position = place_as_typed(text, error.position)
        raise


def as_expression(dice: str | Expression) -> Expression:
    return parse(dice) if isinstance(dice, str) else dice


def _plain_sum(text: str) -> Expression:
    """What `_expression` would give. Nothing in a plain sum can be refused or misread, so it is spared the checks."""
    steps, dice, notation = [], 0, ""
    for found in _SIGNED_TERM.finditer(text):
        sign, written = found.groups()
        term = read_group(written, found.start(2)) if "d" in written else Number(int(written))
        dice += term.count if isinstance(term, Pool) else 0
        notation += sign + term.notation
        steps.append(Operation(sign, term, found.start()))
    root = Chain(steps[0].operand, tuple(steps[1:])) if len(steps) > 1 else steps[0].operand
    return Expression(root, None, 1, "", dice, notation, text)


def _expression(text: str, typed: str) -> Expression:
    root, tokens = outline(text)
    repeats = _repeats(tokens["REPEAT"]) if "REPEAT" in tokens else 1
    terms, written = leaves(root), root
    play = _play(root, terms)
    if edge := tokens.get("EDGE"):
        root = _with_edge(root, edge)
    root, test = _tested(root, tokens.get("COMPARISON"), play)
    terms, dice = terms if root is written else leaves(root), 0
    for leaf in terms:
        if type(leaf) is Number:
            continue
        if type(leaf) is Pool and text[: leaf.position].strip(" (0123456789#"):
            refuse_count_apart(text, leaf)
        if (dice := dice + leaf.count) * repeats > MAX_DICE:
            raise DiceError(TOO_MANY_DICE, position=leaf.position)
    notation = write(root, test, repeats)
    if len(notation) > MAX_CHARACTERS:
        raise DiceError(f"Written out in full, that roll is over the limit of {MAX_CHARACTERS} characters.")
    marked = str(tokens.get("COMMENT", ""))
    comment, end = "", len(text) - len(marked)
    if marked:
        if isinstance(root, Number):  # Dice Maiden's `3 sil4` is three rolls, not a 3 with a comment.
            refuse_opening(text)
        refuse_comment(text, end)
        comment = read_comment(marked, end, root.notation)
    # `cpr>15` and `(2d6)>7` are our own spellings, so their tests need no note.
    read = notes(text[:end], marked, terms, None if play or type(root) is Brackets else test)
    return Expression(root, test, repeats, comment, dice, notation, typed, read, play)


def _repeats(token: Token) -> int:
    repeats = int(token.rstrip("#").strip())
    if not 1 <= repeats <= MAX_REPEATS:
        raise DiceError(f"A roll may have from 1 to {MAX_REPEATS} repeats.", position=token.start_pos)
    return repeats


def _tested(root: Node, comparison: Token | None, play: Play | None) -> tuple[Node, Comparison | None]:
    """A comparison counts the dice of a lone group, and tests the total of anything else."""
    if comparison is None:
        return counted(root) or root, None
    if isinstance(root, Pool):
        return counting(root, comparison), None
    with at(comparison.start_pos):
        test = comparison_in(comparison)
        return root, play.throw.difficulty(test) if play else test


def _play(root: Node, terms: Sequence[Node]) -> Play | None:
    """The game whose dice open the roll. Anywhere else, its outcome could not be named."""
    first = root.first if type(root) is Chain and root.steps[0].sign in "+-" else root
    for leaf in terms:
        if type(leaf) is Play and leaf is not first:
            message = "A game's dice come first and take only a bonus, as in sw8+2. For two rolls, write sw8; sw6."
            raise DiceError(message, position=leaf.position)
    return first if type(first) is Play else None


def _with_edge(root: Node, edge: Token) -> Node:
    """Advantage or disadvantage: the first d20 becomes two, of which one is kept."""
    old = next((leaf for leaf in leaves(root) if type(leaf) is Pool and leaf.faces == _D20), None)
    if old is None or old.count != 1 or Unique() in old.modifiers:
        raise DiceError("Advantage and disadvantage need a single d20, as in 1d20+5 adv.", position=edge.start_pos)
    # Choose after any rerolls, but before an explosion adds dice to choose from.
    cut = next((i for i, m in enumerate(old.modifiers) if isinstance(m, Explode | Keep)), len(old.modifiers))
    keep = Keep(1, highest=edge[0] in "aA")
    return _swap(root, old, replace(old, count=2, modifiers=(*old.modifiers[:cut], keep, *old.modifiers[cut:])))


def _swap(node: Node, old: Pool, new: Pool) -> Node:
    if isinstance(node, Chain):
        steps = tuple(replace(step, operand=_swap(step.operand, old, new)) for step in node.steps)
        return Chain(_swap(node.first, old, new), steps)
    if isinstance(node, BestOf):
        return replace(node, rolls=tuple(_swap(roll, old, new) for roll in node.rolls))
    if isinstance(node, Brackets | Negative):
        return replace(node, inner=_swap(node.inner, old, new))
    return new if node is old else node
