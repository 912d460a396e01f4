"""Rolls and refused rolls as Discord markdown."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from functools import partial

from cogs.core.text import MESSAGE_LIMIT, clip, escape, fit
from rules.dice import BestOf, Chain, DiceError, Die, Expression, Negative, Number, Outcome, Play, Pool, Result, Roll

_SIGNS = {"+": "+", "-": "−", "*": "×", "/": "÷", "<": "<", "<=": "≤", "=": "=", ">=": "≥", ">": ">"}
# A code block wraps at about 36 characters on a phone, which would part the caret from its place.
_EXCERPT_BEFORE, _EXCERPT_AFTER = 22, 10


def roll_text(*rolls: Roll, limit: int = MESSAGE_LIMIT) -> str:
    """The reply to rolls: for each its comment, then a line for each repeat that starts with the total.

    To fit, dice give way first, then the arithmetic, then the comments, and the totals last.
    """
    text = _reply(rolls, limit, limit)  # No more dice than characters could ever fit.
    if len(text) > limit:
        text = _shortened(partial(_reply, rolls, limit), limit)
    return text if len(text) <= limit else _totals_only(rolls, limit)


def working(outcome: Outcome, limit: int = 200) -> str:
    """The dice and arithmetic of one outcome, without its total: `2d6 (4, 1) + 3`."""
    text = _result(outcome.root, limit)
    if len(text) > limit:
        text = _shortened(partial(_result, outcome.root), limit)
    return clip(text, limit)


def remarks(expression: Expression) -> list[str]:
    """A warning about the comment, and notes on how the roll was read."""
    doubt = expression.doubt
    return [*([f"⚠️ {escape(doubt)}"] if doubt else []), *map(escape, expression.notes)]


def error_text(error: DiceError) -> str:
    """The refusal and, if it has a place, the text around it with a caret underneath."""
    sentence = escape(str(error))
    if error.position is None:
        return sentence
    start, stop = max(error.position - _EXCERPT_BEFORE, 0), error.position + _EXCERPT_AFTER
    before = ("…" if start else "") + error.text[start : error.position]
    after = error.text[error.position : stop] + ("…" if stop < len(error.text) else "")
    # Nothing escapes a backtick inside a code block, so a look-alike stands in for it.
    excerpt = "".join(c if c.isprintable() else " " for c in before + after).replace("`", "ˋ")
    return f"{sentence}\n```\n{excerpt}\n{' ' * len(before)}^\n```"


def _shortened(render: Callable[[int], str], limit: int) -> str:
    """`render(shown)` with as many dice shown in each group as fit, or with none if nothing does."""
    too_many = 1
    while len(render(too_many)) <= limit:  # From below, so that no try is much longer than the limit.
        too_many *= 2
    return render(bisect_right(range(1, too_many), limit, key=lambda shown: len(render(shown))))


def _reply(rolls: Sequence[Roll], room: int, shown: int) -> str:
    """It stops at the first line that overruns `room`."""
    text = below = ""
    for roll in rolls:
        expression = roll.expression
        if expression.comment:
            text += escape(expression.comment) + "\n"
        test = expression.test
        link = f" (needs {_SIGNS[test.sign]} {_number(test.target)}):" if test else ":" if expression.play else " ="
        for outcome in roll.outcomes:
            text += f"{_total(expression, outcome)}{link} {_result(outcome.root, shown)}\n"
            if len(text) > room + 1:
                return text
        if expression.comment or expression.notes:
            for remark in remarks(expression):
                below += "" if remark in below else f"-# {remark}\n"
    return (text + below)[:-1]


def _totals_only(rolls: Sequence[Roll], limit: int) -> str:
    totals = [_total(roll.expression, outcome) for roll in rolls for outcome in roll.outcomes]
    text = fit(totals, limit)
    if len(text) < len("\n".join(totals)):
        text = fit([f"**{_number(outcome.total)}**" for roll in rolls for outcome in roll.outcomes], limit)
    below = [f"-# {remark}" for roll in rolls for remark in remarks(roll.expression)]
    if below and len(text) + len(below[0]) < limit:
        text += f"\n{below[0]}"
    for headings in ([roll.expression.comment for roll in rolls], [roll.expression.notation for roll in rolls]):
        if any(headings) and (room := limit - len(text) - 1) > 1:
            text = f"{clip(escape('; '.join(filter(None, headings))), room)}\n{text}"
    return text


def _total(expression: Expression, outcome: Outcome) -> str:
    """The total, what it is a total of, and how the roll went."""
    root, total = expression.root, outcome.total
    text = f"**{total}**" if total >= 0 else f"**−{-total}**"
    if expression.play.throw.counts if expression.play else type(root) is Pool and root.hits:
        text += " success" if total == 1 else " successes"
    if outcome.verdict:
        return f"{text} · {outcome.verdict}"
    return text if outcome.success is None else f"{text} {'Success' if outcome.success else 'Failure'}"


def _number(value: int) -> str:
    return str(value) if value >= 0 else f"−{-value}"


def _result(result: Result, shown: int) -> str:
    node = result.node
    if type(node) is Pool:
        if shown and node.count == 1 and not (node.modifiers or node.hits or node.faces.start < 0):
            text = f"{node.notation} ({result.total})"  # The commonest group by far.
        else:
            text = f"{node.notation.replace('df', 'dF')} ({_dice(node, result.dice, shown)})"
    elif type(node) is Number:
        text = f"{node.value}"
    elif type(node) is Chain:
        text = _result(result.parts[0], shown)
        for index, step in enumerate(node.steps, 1):
            part, is_bare = result.parts[index], type(step.operand) is Number and not step.operand.label
            text = f"{text} {_SIGNS[step.sign]} {part.total if is_bare else _result(part, shown)}"
        return text
    elif type(node) is BestOf:
        rolls = (_listed(part, total, shown) for part, total in zip(result.parts, result.dice, strict=True))
        text = f"{{{', '.join(rolls)}}}{node.keep.notation}"
    elif type(node) is Play:
        text = f"{node.notation} ({'; '.join(_kind(part, shown) for part in result.parts)})"
    elif type(node) is Negative:
        return f"−{_result(result.parts[0], shown)}"
    else:
        text = f"({_result(result.parts[0], shown)})"
    return f"{text} [{escape(node.label)}]" if node.label else text


def _listed(roll: Result, total: Die, shown: int) -> str:
    """One roll of a BestOf. Markdown cannot strike out a die inside a roll that is struck out."""
    text = _result(roll, shown)
    return text if total.kept else f"~~{text.replace('~~', '')}~~"


def _kind(part: Result, shown: int) -> str:
    """One kind of a game's dice, after its name: `hunger 1, 10`."""
    assert isinstance(part.node, Pool)
    return f"{part.node.label} {_dice(part.node, part.dice, shown)}".lstrip()


def _dice(pool: Pool, dice: Sequence[Die], shown: int) -> str:
    if not shown:
        return "…"
    texts, is_plain = [], not pool.hits and pool.faces.start >= 0
    for die in dice[:shown]:
        if is_plain and die.value == die.face and not die.exploded:
            texts.append(f"{die.face}" if die.kept else f"~~{die.face}~~")
        else:
            texts.append(_die(pool, die, shown))
    if len(dice) > shown:
        texts.append(f"…{len(dice) - shown} more")
    text = ", ".join(texts)
    if pool.hits and pool.count_is_foregone:
        return f"{text}; sum **{_number(sum(die.value for die in dice if die.kept))}**"
    return text


def _die(pool: Pool, die: Die, shown: int) -> str:
    text = f"+{die.face}" if pool.is_fate and die.face > 0 else _number(die.face)
    if die.added:
        text += "".join(f"!+{_number(face)}" for face in die.added[:shown]) + ("…" if die.added[shown:] else "")
    if die.value != die.face:
        text += f"→{_number(die.value)}"
    if die.exploded and not die.added:
        text += "!"
    if not die.kept:
        return f"~~{text}~~"
    score = pool.score(die.value) if pool.hits else 0
    return f"__{text}__" if score > 0 else f"*{text}*" if score < 0 else text
