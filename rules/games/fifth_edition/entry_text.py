"""A monster's and a spell's figures, in this game's words."""

from rules.content.entries import Spell
from rules.content.modifiers import Modifier, parse_modifiers
from rules.content.monsters import Monster
from rules.games.fifth_edition.stat_blocks.traits import NAMED_TRAITS
from rules.scores.attributes import ATTRIBUTES

_DEFENCES = {"vulnerable": "Vulnerabilities", "half": "Resistances", "immune": "Immunities"}
_TRAITS = {parse_modifiers(text)[0]: name for name, text in NAMED_TRAITS.items()}
_RESISTANCES = "legendary resistances"


def _listed(label: str, parts: list[str]) -> str:
    return f"{label}: {', '.join(parts)}" if parts else ""


def _trait_name(modifier: Modifier) -> str:
    return f"Legendary Resistance {modifier.amount}/day" if modifier.to == _RESISTANCES else _TRAITS.get(modifier, "")


def unlisted_modifiers(monster: Monster) -> list[Modifier]:
    return [each for each in monster.modifiers if each.how not in _DEFENCES and not _trait_name(each)]


def stat_block(monster: Monster) -> list[str]:
    scores = dict(zip(ATTRIBUTES, monster.scores, strict=True)) if monster.scores else {}
    modifiers = {str(key): score // 2 - 5 for key, score in scores.items()}
    bonuses = dict(monster.bonuses)
    initiative = bonuses.pop("initiative", modifiers.get("dex", 0))
    saves = {key.removesuffix(" save"): bonuses.pop(key) for key in monster.bonuses if key.endswith(" save")}
    passive = 10 + bonuses.get("perception", modifiers.get("wis", 0))
    worth = "" if monster.xp is None else f" ({monster.xp:,} XP)"
    rating = "" if "summoned" in monster.subtypes else f" · CR {monster.cr_text}{worth}"
    lines = [
        f"AC {monster.ac} · HP {monster.hp}{rating}",
        f"Initiative {initiative:+} · passive Perception {passive}",
        " · ".join(f"{key.title()} {score} ({modifiers[key]:+})" for key, score in scores.items()),
        _listed("Saves", [f"{name.title()} {bonus:+}" for name, bonus in saves.items()]),
        _listed("Skills", [f"{name.capitalize()} {bonus:+}" for name, bonus in bonuses.items()]),
        *(
            _listed(label, [f"{each.to} {each.when}".strip() for each in monster.modifiers if each.how == how])
            for how, label in _DEFENCES.items()
        ),
        _listed("Applied for you", [name for each in monster.modifiers if (name := _trait_name(each))]),
        "The GM plays what is given only in words." * any(each.summary for each in monster.abilities.values()),
    ]
    return [line for line in lines if line]


def spell_facts(spell: Spell) -> dict[str, str]:
    return {
        "level": f"{spell.tier or '0 (a cantrip)'}, {spell.school}",
        "casting time": spell.casting_time + ", or as a ritual" * spell.ritual,
        "range": spell.range,
        "needs": "sight of its target, or of the place" * spell.in_sight,
        "components": spell.components,
        "materials used up": f"{spell.used_up_gp:,} gp" if spell.used_up_gp else "",
        "materials kept": f"{spell.kept_gp:,} gp" if spell.kept_gp else "",
        "duration": "concentration, " * spell.concentration + spell.duration,
        "classes": ", ".join(spell.classes),
    }
