"""Rolls and refused rolls as Discord markdown."""

from bisect import bisect_right
from collections.abc import Callable, Sequence

from cogs.render.text import MESSAGE_LIMIT, clip, escape, fit
from rules.dice import Chain, DiceError, Die, Negative, Number, Outcome, Pool, Result, Roll

_SIGNS = {"+": "+", "-": "−", "*": "×", "/": "÷", "<": "<", "<=": "≤", "=": "=", ">=": "≥", ">": ">"}
# A code block wraps at about 36 characters on a phone, which would part the caret from its place.
_EXCERPT_BEFORE, _EXCERPT_AFTER = 22, 10


def roll_text(roll: Roll, limit: int = MESSAGE_LIMIT) -> str:
    """The reply to a roll: its comment, then a line for each repeat that starts with the total.

    To fit, dice give way first, then the arithmetic, then the comment, and the totals last.
    """
    heading = [escape(roll.expression.comment)] if roll.expression.comment else []

    def lines(shown: int) -> str:
        return "\n".join(heading + [_line(roll, outcome, shown) for outcome in roll.outcomes])

    text = _most_dice(lines, roll.outcomes, limit)
    if len(text) <= limit:
        return text
    totals = [_total(roll, outcome) + _verdict(outcome) for outcome in roll.outcomes]
    text = fit(totals, limit)
    for line in [*heading, escape(roll.expression.notation)]:
        if (room := limit - len(text) - 1) > 1:
            text = f"{clip(line, room)}\n{text}"
    return text


def working(outcome: Outcome, limit: int = 200) -> str:
    """The dice and arithmetic of one outcome, without its total: `2d6 (4, 1) + 3`."""
    return clip(_most_dice(lambda shown: _result(outcome.root, shown), [outcome], limit), limit)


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


def _most_dice(render: Callable[[int], str], outcomes: Sequence[Outcome], limit: int) -> str:
    """`render(shown)` with as many dice shown in each group as fit, or with none if nothing does."""
    text = render(limit)  # No more dice than characters could ever fit.
    if len(text) <= limit:
        return text
    most = min(max(len(outcome.dice) for outcome in outcomes), limit // len(outcomes))
    return render(bisect_right(range(1, most + 1), limit, key=lambda shown: len(render(shown))))


def _line(roll: Roll, outcome: Outcome, shown: int) -> str:
    total, details = _total(roll, outcome), _result(outcome.root, shown)
    if test := roll.expression.test:
        return f"{total}{_verdict(outcome)} (needs {_SIGNS[test.sign]} {_number(test.target)}): {details}"
    return f"{total} = {details}"


def _total(roll: Roll, outcome: Outcome) -> str:
    root = roll.expression.root
    total = f"**{_number(outcome.total)}**"
    if isinstance(root, Pool) and root.hits:
        return f"{total} {'success' if outcome.total == 1 else 'successes'}"
    return total


def _verdict(outcome: Outcome) -> str:
    if outcome.success is None:
        return ""
    return " Success" if outcome.success else " Failure"


def _number(value: int) -> str:
    return str(value) if value >= 0 else f"−{-value}"


def _result(result: Result, shown: int) -> str:
    node = result.node
    if isinstance(node, Chain):
        text = _result(result.parts[0], shown)
        for step, part in zip(node.steps, result.parts[1:], strict=True):
            text += f" {_SIGNS[step.sign]} {_result(part, shown)}"
        return text
    if isinstance(node, Negative):
        return f"−{_result(result.parts[0], shown)}"
    if isinstance(node, Number):
        text = str(node.value)
    elif isinstance(node, Pool):
        text = f"{node.notation.replace('df', 'dF')} ({_dice(node, result.dice, shown)})"
    else:
        text = f"({_result(result.parts[0], shown)})"
    return f"{text} [{escape(node.label)}]" if node.label else text


def _dice(pool: Pool, dice: Sequence[Die], shown: int) -> str:
    if not shown:
        return "…"
    if pool.modifiers or pool.hits or pool.faces.start < 0:
        texts = [_die(pool, die) for die in dice[:shown]]
    else:
        texts = [str(die.value) for die in dice[:shown]]
    if len(dice) > shown:
        texts.append(f"…{len(dice) - shown} more")
    return ", ".join(texts)


def _die(pool: Pool, die: Die) -> str:
    text = f"+{die.face}" if pool.faces.start < 0 < die.face else _number(die.face)
    if die.value != die.face:
        text += f"→{_number(die.value)}"
    if die.exploded:
        text += "!"
    if not die.kept:
        return f"~~{text}~~"
    return f"__{text}__" if pool.hits and pool.hits.matches(die.value) else text
