"""The notation, as a lark grammar.

The parser's time goes on tokens and reductions, so there are few of both: a group of dice and each
of its modifiers is a single token, and arithmetic is one flat rule that the builder sorts by rank.
That rule spells out its first operator, which spares `1d20+5` a reduction.
"""

_SIGN = r"[-+−–]"
_COMPARE = r"(?:[<>]=?|==?|[≤≥])"
_INTEGER = rf"(?:{_SIGN}\s*)?[0-9]+"
_SELECTOR = rf"(?:{_COMPARE}\s*)?{_INTEGER}"
_EDGE = r"(?:adv|dis|(?:dis)?advantage)"

# A comment starts at the first word, after a space, that could not be meant as dice. A keyword
# alone (`kh`) could, and so could a few run into a number (`kk3`), but `dodge` and `red` could not.
_LETTER = r"[^\W\d_]"
_KEYWORD = rf"(?:{_EDGE}|[kdp][hl]|r[or]|m[ia]|df|[kdrex])"
_WORD = rf"(?!{_KEYWORD}(?!['’]?{_LETTER})|[kdphlrex]{{1,4}}\d|(?:{_KEYWORD}){{1,3}}\d){_LETTER}"
_ORDINAL = r"[0-9]+(?:st|nd|rd|th)\b"
_MENTION = r"<(?:[@#]|a?:)"
_SYMBOL = r"(?:_|[^-+−–*×\/÷()\[\]<>=≤≥!#%\w\s])(?!\s*d?\d)"

GRAMMAR = rf"""
start: REPEAT? sum (COMPARISON EDGE? | EDGE COMPARISON?)? COMMENT?

?sum: term | term (SIGN | TIMES) term ((SIGN | TIMES) term)*
term: NUMBER LABEL? -> number
    | DICE (KEEP | REROLL | EXPLODE | CLAMP)* LABEL? -> pool
    | "(" sum COMPARISON? ")" LABEL? -> brackets
    | SIGN term -> signed

COMMENT.3: /(?<=\s)(?:(?:[(#]\s*)?{_WORD}|{_ORDINAL}|{_MENTION}|{_SYMBOL})[\s\S]*/i
REPEAT.2: /[0-9]+\s*#(?!\s*{_WORD})/i
EDGE.2: /{_EDGE}\b/i
DICE.1: /(?:[0-9]+\s*)?d\s*(?:[0-9]+|%|f)/i
KEEP: /(?:[kd][hl]?|p[hl])(?:\s*[0-9]+|(?![a-wyz]))/i
REROLL: /r[or]?\s*{_SELECTOR}/i
EXPLODE: /e\s*{_SELECTOR}|!(?:\s*(?:{_COMPARE}\s*{_INTEGER}|[0-9]+))?/i
CLAMP: /m[ia]\s*{_INTEGER}/i
COMPARISON: /{_COMPARE}\s*{_INTEGER}/
NUMBER: /[0-9]+/
SIGN: /{_SIGN}/
TIMES: /[*xX×\/÷]/
LABEL: /\[[^\[\]]*\]/

%ignore /\s+/
"""
