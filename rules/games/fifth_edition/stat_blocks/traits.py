"""The traits that become a monster's own modifiers and figures."""

import re

from rules.content.pasted import Keys
from rules.games.fifth_edition.stat_blocks.layout import Paragraph
from rules.games.fifth_edition.stat_blocks.prose import DAMAGE_TYPES, Prose

NAMED_TRAITS = {
    "Pack Tactics": "advantage attack with an ally beside",
    "Magic Resistance": "advantage saves against spells",
    "Undead Fortitude": "can endure",
    "Evasion": "can evade",
    "Blood Frenzy": "advantage attack against a hurt target",
}
"""Those that always do the same."""
_PHRASES = {
    "while bloodied, SELF has advantage on attack rolls and saving throws": "advantage attack and saves when bloodied",
    "while bloodied, SELF has advantage on attack rolls": "advantage attack when bloodied",
    "SELF has advantage on melee attack rolls while it is bloodied": "advantage attack when bloodied",
    "attack rolls against SELF are made with disadvantage[^.]*": "advantage ac",
}


def read_trait(paragraph: Paragraph, prose: Prose, monster: Keys) -> bool:
    """Whether it was one of these."""
    name = paragraph.name.title()
    if name in NAMED_TRAITS:
        monster["modifiers"].append(NAMED_TRAITS[name])
    elif name == "Legendary Resistance" and (uses := paragraph.limits.get("uses")):
        monster["modifiers"].append(f"+{uses} legendary resistances")
    elif found := prose.take(r"^SELF regains (\d+) hit points at the start of (?:each of )?its turns?"):
        _regeneration(int(found[1]), prose, monster)
        return True
    else:
        modifiers = [modifier for phrase, modifier in _PHRASES.items() if prose.take(rf"^{phrase}\.")]
        monster["modifiers"] += modifiers
        return bool(modifiers)
    prose.take_all()
    return True


def _regeneration(amount: int, prose: Prose, monster: Keys) -> None:
    prose.take("if it has at least 1 hit point")
    monster["regenerates" if prose.take(r"SELF dies only if it starts its turn with 0[^.]*") else "heals"] = amount
    if stops := prose.take(r"if SELF takes ([a-z ]+) damage, this trait doesn't function[^.]*"):
        monster["stopped_by"] = re.findall("|".join(DAMAGE_TYPES), stops[1])
