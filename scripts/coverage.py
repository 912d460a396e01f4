"""Writes docs/coverage.md: how much of each game's book the bot applies, counted from the data.

uv run python scripts/coverage.py
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Literal

from rules.content.abilities import Ability
from rules.content.entries import Spell
from rules.content.features import CharacterClass, Feature, Subclass
from rules.content.monsters import Monster
from rules.content.outcomes import EffectSpec, OutcomeSpec
from rules.content.pack import Pack, read_built_in
from rules.content.races import Race

ROOT = Path(__file__).parent.parent
PAGE = ROOT / "docs/coverage.md"
GAMES = {"Fifth edition": "fifth_edition", "Swords & Magic": "swords_and_magic"}
_INTRO = """# What the bot applies

The bot rolls and applies most spells for you. Where a part is left to the table, the reply says so, in the words below.

- **Wholly**: the bot applies all that its entry holds.
- **In part**: it applies damage, healing, a number, a condition or a summons, and leaves something to the table.
- **By hand**: it has rules, and the bot applies none of them beyond its cost, its duration and any roll to resist it.
- **Story alone**: it changes no number. It spends its cost, keeps its duration and shows its line.

`uv run python scripts/coverage.py` counts these from the data and writes this page. The data is model-labelled, so the
counts are as right as that reading of the rules is."""
_SAMPLE = """## Fifth edition: how much is right

In the latest random sample, of 40 spells, 30 monsters and 30 features, **2 of the 100 were wrong**, both spells.
The aim is 2 at most. Fire Shield burned an attacker 10 ft away on a map. Moonbeam moved for no action, and
could strike a creature twice in a turn. Both are mended, and no sample has been drawn since. Expect more faults: a
sample this small is rough, and the five before it had 2 to 14 wrong each. Most that are left lie where two rules meet.

The sample is model-labelled. Its names were drawn with seed 9306 from the SRD's 339 spells, 331 monsters and 363
features and options of classes, subclasses, species and feats. A model that had no part in the data read `/lookup`
and the bot's replies against the SRD. An entry is wrong if the bot applies or states what the text contradicts, or if
a rule that changes play is neither applied nor said to be left to the table. A [ruling](rulings.md) that the text
allows is not wrong.

Each entry was played through the bot on a simulated Discord, with fixed dice, and a few on a map. Not every choice
of a spell was tried, nor every spell that a monster has for outside a fight."""

_BOOK_SAMPLE = """## Swords & Magic: how much is right

In the latest random sample, of 40 spells and 30 monsters, **1 of the 70 was wrong**, or about 1.4 in 100. The aim is 2
in 100 at most. With no map, the frost worm's Death Throes reached only those in melee, said nothing of the rest of its
100 ft, and could not be aimed at them. That is mended, and no sample has been drawn since. Expect more faults: a
sample this small is rough, and the ten before it had 0 to 4 wrong each.

The sample is model-labelled. Its names were drawn with `random.Random(9501).sample` from the book's 168 spells and
then its 224 monsters, each list sorted. A model that had not seen the code or the data read each one's `/lookup`
against the book, and played it through the bot with no map. A spell was cast at its lowest tier and, if that is under
9, at one or more higher ones, with the first and last of a long list of choices. Most that roll were cast with a hit
and with a miss. A monster struck a character who failed every defence, and used its abilities. Doubtful rules, such
as an immunity or how an effect ends, were then tried one by one. The other tiers were only read.

An entry is wrong if the bot applies or states something that the book contradicts. It is also wrong if it drops a
number, condition, limit or side effect that would change play, and does not leave that to the table. The
[rulings](rulings.md) are not faults, unless the book plainly says otherwise."""
_BOOK_READ = "The 11 powers that the bot applies have been read against the book, but not sampled."
_DOES = {*OutcomeSpec.model_fields, "summons", "summons_stay", "answers", "casts", "series"} - {"effects"}
_DOES |= {"usual_damage", "modifiers", "moves", "tops_up", "halves", "succeeds", "basic_actions"}
_OF_A_FEAT = ("category", "prerequisites", "repeatable")
_EFFECT_DOES = EffectSpec.model_fields.keys() - {"summary", "lasts", "until", "ends_on", "on_caster"}
_HARMS_OR_HEALS = {"damage", "kills", "heals", "temporary_hp", "revives", "stabilizes", "ends", "eases"}
_EFFECT_CHANGES = {"name", "includes", "modifiers", "bleeds", "adds", "regains", "control", "becomes"}

Grade = Literal["Wholly", "In part", "By hand", "Story alone"]
GRADES: tuple[Grade, ...] = ("Wholly", "In part", "By hand", "Story alone")


def parts(outcome: OutcomeSpec) -> Iterator[OutcomeSpec]:
    """It, and every choice, tier, rider and other outcome inside it."""
    yield outcome
    for _, value in outcome:
        for each in value.values() if isinstance(value, dict) else [value]:
            if isinstance(each, OutcomeSpec):
                yield from parts(each)


def _applies(part: OutcomeSpec) -> bool:
    """An effect that is only a reminder does not count."""
    return bool(part.model_fields_set & _DOES) or any(each.model_fields_set & _EFFECT_DOES for each in part.effects)


def left_to_the_table(ability: Ability) -> str:
    said = ""
    for each in parts(ability):
        if isinstance(each, Ability) and each.by_hand not in said:
            said += f" {each.by_hand}"
    return said.strip()


def grade(ability: Ability) -> Grade:
    if any(map(_applies, parts(ability))):
        return "In part" if left_to_the_table(ability) else "Wholly"
    return "By hand" if left_to_the_table(ability) else "Story alone"


def section(title: str, abilities: Mapping[str, Ability]) -> Iterator[str]:
    return _listed(title, {name: (grade(each), left_to_the_table(each)) for name, each in abilities.items()})


def _listed(title: str, abilities: Mapping[str, tuple[Grade, str]]) -> Iterator[str]:
    """Its paragraphs: the counts, then all that is not applied wholly."""
    graded = {each: [name for name in sorted(abilities) if abilities[name][0] == each] for each in GRADES}
    counts = " | ".join(str(len(names)) for names in graded.values())
    yield f"## {title}"
    yield f"| All | {' | '.join(GRADES)} |\n{'|---' * 5}|\n| {len(abilities)} | {counts} |"
    for each in ("By hand", "In part"):
        if graded[each]:
            yield f"### {each}"
            yield "\n".join(f"- **{name}**: {abilities[name][1]}" for name in graded[each])
    if graded["Story alone"]:
        yield "### Story alone"
        yield ", ".join(graded["Story alone"]) + "."


def spells_that_count(spells: Mapping[str, Spell]) -> tuple[list[Spell], list[Spell]]:
    """Of those that deal damage, heal, change a number or impose a condition: the applied, and the rest."""
    applied = [
        spell
        for spell in spells.values()
        if not spell.unapplied
        and any(
            part.model_fields_set & _HARMS_OR_HEALS or any(e.model_fields_set & _EFFECT_CHANGES for e in part.effects)
            for part in parts(spell)
        )
    ]
    return applied, [spell for spell in spells.values() if spell.unapplied]


def counted_section(title: str, spells: Mapping[str, Spell]) -> Iterator[str]:
    """The share of those spells that is applied, then the rest."""
    applied, rest = spells_that_count(spells)
    total, low, low_rest = len(applied) + len(rest), *(sum(e.tier <= 3 for e in each) for each in (applied, rest))
    yield f"## {title}"
    yield (
        f"{total} spells deal damage, heal, change a number or impose a condition. **{len(applied)} of them "
        f"({len(applied) / total:.1%}) are applied**, wholly or in part. Up to level 3, {low} of {low + low_rest} are. "
        "Healing includes ending a condition. A number is one on a sheet or in a roll, a turn's movement or the damage "
        "of a fall. A spell that only summons, pushes or dispels does not count. These are not applied:"
    )
    yield "\n".join(f"- **{each.name}** (level {each.tier}): {each.unapplied}" for each in rest)


def _kind(ability: Ability) -> str:
    if ability.casts:
        return "Spells"
    if ability.series:
        return "Multiattacks and the like"
    return "Attacks" if ability.against == "ac" else "Saves" if ability.against else "Other traits and actions"


def monsters_section(title: str, monsters: Mapping[str, Monster]) -> Iterator[str]:
    """The counts for each kind of ability, then those that leave all or part of their outcome to the table."""
    abilities = {f"{name}, {own}": each for name in monsters for own, each in monsters[name].abilities.items()}
    counts = Counter((_kind(each), grade(each)) for each in abilities.values())
    rows = {kind: [counts[kind, each] for each in GRADES] for kind, _ in sorted(counts)}
    yield f"## {title}"
    yield (
        f"There are {len(monsters)}. A monster's spell is applied as far as the spell is, above. Traits such as Pack "
        "Tactics and Regeneration are applied, and not counted here. The last column is what the bot only shows in "
        "`/lookup`: story, but also movement and rules such as Sunlight Sensitivity, which the GM plays."
    )
    lines = [f"| {kind} | {sum(row)} | {' | '.join(map(str, row))} |" for kind, row in rows.items()]
    yield "\n".join([f"| Ability | All | {' | '.join(GRADES[:3])} | Shown alone |", f"{'|---' * 6}|", *lines])
    yield (
        "A model has read every stat block, sentence by sentence, beside its entry, and a script compares the figures "
        "with two copies of the SRD. That is no sample, and gives no rate of error."
    )
    yield "### Rolled, with the outcome by hand"
    left = {name: each for name, each in abilities.items() if each.against and grade(each) in GRADES[2:]}
    yield "\n".join(f"- **{name}**: {left_to_the_table(each)}" for name, each in left.items())
    yield "### In part"
    yield _grouped(monsters, "In part")


def _grouped(monsters: Mapping[str, Monster], wanted: Grade) -> str:
    """The abilities of one grade, but for spells. Monsters that leave the same to the table share a line."""
    holders: dict[tuple[str, str], list[str]] = {}
    for name, monster in monsters.items():
        for own, each in monster.abilities.items():
            if not each.casts and grade(each) == wanted:
                holders.setdefault((own, left_to_the_table(each)), []).append(name)
    return "\n".join(f"- **{own}** ({'; '.join(names)}): {left}" for (own, left), names in sorted(holders.items()))


def applied_share(monsters: Mapping[str, Monster], spells: Mapping[str, Ability]) -> tuple[dict[str, Grade], float]:
    """Each ability's grade, and the share that is applied of those that are more than story.

    One that casts a spell has the grade of that spell.
    """
    grades = {
        f"{name}, {own}": grade(spells[each.casts] if each.casts else each)
        for name in monsters
        for own, each in monsters[name].abilities.items()
    }
    counts = Counter(grades.values())
    applied = counts["Wholly"] + counts["In part"]
    return grades, applied / (applied + counts["By hand"])


def bestiary_section(title: str, monsters: Mapping[str, Monster], spells: Mapping[str, Ability]) -> Iterator[str]:
    """The counts, then each ability that is not applied wholly. A spell's are in its own section."""
    grades, share = applied_share(monsters, spells)
    counts = Counter(grades.values())
    yield f"## {title}"
    row = " | ".join(str(counts[each]) for each in GRADES)
    yield f"| All | {' | '.join(GRADES)} |\n{'|---' * 5}|\n| {len(grades)} | {row} |"
    yield (
        f"There are {len(monsters)} monsters. Of their abilities that deal damage, impose a condition or change a "
        f"number, {share:.1%} are applied wholly or in part. Each spell that a monster casts counts as one, with "
        "that spell's grade above. Story alone covers senses, ways to move, changes of shape, harm to objects, and "
        "calling other monsters, which the GM brings in with `/fight add`."
    )
    yield (
        "A model has read every monster's `/lookup`, and what its abilities do to a character who fails each defence, "
        "beside the book. That was with no map, and for one turn. It is no sample, and gives no rate of error."
    )
    for heading in ("By hand", "In part"):
        yield f"### {heading}"
        yield _grouped(monsters, heading)


def _every_feature(pack: Pack) -> Iterator[tuple[str, Feature]]:
    """With the options of their choices. A trait that several lineages have comes once for each."""
    owners: list[CharacterClass | Subclass | Race] = [*pack.classes.values(), *pack.subclasses.values()]
    owners += pack.races.values()
    waiting: list[tuple[str, Feature]] = list(pack.feats.items())
    waiting += [(f"{name} ({owner.name})", each) for owner in owners for name, each in owner.features.items()]
    for name, feature in waiting:
        yield name, feature
        for choice in feature.choices.values():
            waiting += [(f"{name}: {option}", each) for option, each in choice.options.items()]


def judged(feature: Feature) -> tuple[Grade, str]:
    """Its grade, and what it leaves to the table."""
    uses = [each for each in (feature.use, *feature.more_uses.values(), *feature.alters.values()) if each]
    left = " ".join(dict.fromkeys(filter(None, [feature.by_hand, *map(left_to_the_table, uses)])))
    does = feature.model_fields_set - {"name", "level", "summary", "by_hand", "use", *_OF_A_FEAT}
    is_counted = any(each.pool or each.uses for each in uses) and not left
    if does or is_counted or any(_applies(part) for each in uses for part in parts(each)):
        return "In part" if left else "Wholly", left
    return "By hand" if left else "Story alone", left


def features_section(title: str, pack: Pack) -> Iterator[str]:
    heading, *rest = _listed(title, {name: judged(each) for name, each in _every_feature(pack)})
    yield heading
    yield (
        "Class and subclass features, species' traits, feats, invocations and metamagic. One that only has uses, a "
        "choice or a proficiency counts as applied. Most of what is listed here is not repeated in replies."
    )
    yield from rest


def page() -> str:
    paragraphs = [_INTRO]
    for game, folder in GAMES.items():
        pack = read_built_in(ROOT / "rules/games" / folder / "data")
        if folder == "fifth_edition":
            paragraphs += counted_section(f"{game}: damage, healing, numbers and conditions", pack.spells)
        paragraphs += section(f"{game}: spells", pack.spells)
        if folder == "fifth_edition":
            monsters = {name: each for name, each in pack.monsters.items() if "summoned" not in each.subtypes}
            paragraphs += [*monsters_section(f"{game}: monsters", monsters), _SAMPLE]
            paragraphs += features_section(f"{game}: features", pack)
        else:
            paragraphs += bestiary_section(f"{game}: monsters", pack.monsters, pack.spells)
            paragraphs += [_BOOK_SAMPLE, _BOOK_READ]
    return "\n\n".join(paragraphs) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
