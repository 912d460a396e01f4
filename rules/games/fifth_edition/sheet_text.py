"""What is said about a 5e character."""

from itertools import groupby
from typing import Any, Self

from rules.character.model import Item
from rules.character.numbers import AC
from rules.content.money import fewest_coins, pounds
from rules.engine.sheet_text import Line, Section, SheetText
from rules.games.fifth_edition.numbers import FifthNumbers
from rules.games.fifth_edition.options import groups_of
from rules.games.fifth_edition.sheet import FifthSheet
from rules.games.fifth_edition.spellcasting import PACT_SLOT
from rules.games.fifth_edition.weapons import attacks
from rules.names import count
from rules.scores.attributes import ATTRIBUTES

_COINS_A_POUND, _POUNDS_A_POINT = 50, 15


class FifthText(SheetText):
    sheet: FifthSheet
    profile: FifthNumbers
    no_hit_points = "none until it has a class"

    def progress(self) -> str:
        sheet = self.sheet
        parts = [sheet.class_text, sheet.build.background, f"{sheet.xp:,} XP" if sheet.classes else ""]
        return " · ".join(filter(None, parts))

    def left(self, pool: str) -> list[int]:
        """What is left of a pool, and its most."""
        most = self.profile.pools[pool].most
        return [max(0, most - self.hero.health.spent.get(pool, 0)), most]

    def left_text(self, pool: str) -> str:
        return "/".join(map(str, self.left(pool)))

    def vitals(self) -> list[Line]:
        hero = self.profile
        dice = " + ".join(f"{self.left_text(f'd{sides}')} d{sides}" for sides in self.sheet.hit_dice)
        return [
            Line("AC", str(hero.defence(AC).total)),
            Line("Initiative", f"{hero.initiative.total:+}"),
            Line("Speed", f"{hero.speed} ft"),
            Line("Proficiency", f"{self.sheet.proficiency:+}"),
            *([Line("Hit Dice", dice)] if dice else []),
            Line("Passive Perception", str(hero.passive("Perception").total)),
        ]

    def party_figures(self) -> list[Line]:
        shown = [line for line in self.vitals() if line.name in ("AC", "Passive Perception")]
        return [Line("Level", str(self.sheet.level)), *shown]

    def sections(self, in_full: bool) -> list[Section]:
        sheet, hero = self.sheet, self.profile
        if not sheet.classes:
            return []
        skills = [name for name in hero.book.skills.ordinary if in_full or name in sheet.proficiencies]
        features = {gain.name: gain.feature.summary for gain in sheet.features if gain.name and gain.feature.summary}
        languages = sorted(name for name in sheet.proficiencies if "languages" in groups_of(sheet.book, name))
        uses = [Line(name, self.left_text(name)) for name, pool in hero.feature_pools.items() if pool.per != "turn"]
        return [
            Section("Saves", [Line(a.title(), f"{hero.defence(f'{a} save').total:+}") for a in ATTRIBUTES], "tiles"),
            Section("Armor", [*map(Line, self._armor_warnings())], "warnings"),
            Section("Attacks", self._attacks()),
            Section("Skills", [Line(n, f"{hero.check(n).stat.total:+}") for n in (*skills, *hero.tools)], "columns"),
            Section("Uses", uses, "columns"),
            Section("Spells", self.spell_lines()),
            Section("Features", [Line(name, about=summary) for name, summary in features.items()], "list"),
            Section("Written in", self._write_ins(), "list"),
            Section("Languages", [*map(Line, languages)], "list"),
        ]

    def _attacks(self) -> list[Line]:
        return [
            Line(each.name, f"{each.to_hit.total:+}", " · ".join(filter(None, [each.damage_text, each.mastery])))
            for each in attacks(self.profile)
        ]

    def _write_ins(self) -> list[Line]:
        return [
            Line(each.name + ("" if each.approved else " (not yet approved)")) for each in self.sheet.build.write_ins
        ]

    def spell_lines(self) -> list[Line]:
        """Its DC and attack by source, and then its slots and spells by level."""
        hero, casting = self.profile, self.sheet.spellcasting
        found = [
            Line(source, f"DC {hero.spell_dc(gain).total}", f"attack {hero.spell_attack(gain).total:+}")
            for source, gain in hero.spell_sources.items()
        ]
        if PACT_SLOT in hero.pools:
            found.append(Line("Pact slots", self.left_text(PACT_SLOT), f"level {casting.pact_slots[1]}"))
        by_tier = groupby(casting.known, key=lambda each: each.spell.tier)
        names = {tier: ", ".join(dict.fromkeys(each.spell.name for each in known)) for tier, known in by_tier}
        for tier in sorted({*names, *casting.slots}):
            slots = self.left_text(f"slot {tier}") if tier in casting.slots else ""
            found.append(Line(f"Level {tier}" if tier else "Cantrips", slots, names.get(tier, "")))
        return found

    def _armor_warnings(self) -> list[str]:
        return [
            f"Untrained in {piece.armor.name}: "
            + ("it adds no AC" if piece.armor.is_shield else "no casting, and disadvantage on Str and Dex rolls")
            for piece in self.profile.worn
            if not self.profile.is_trained_in(piece)
        ]

    def item_notes(self, item: Item) -> list[str]:
        ware = self.sheet.book.ware(item.name)
        if not (item.worn and ware and ware.armor):
            return []
        bonus = ware.armor.ac_bonus + ware.plus
        return [f"+{bonus} AC" if ware.armor.is_shield else f"AC {10 + bonus}"]

    @property
    def load(self) -> tuple[float, int]:
        """The pounds that it carries, and the most that it can."""
        borne = [
            (item, ware)
            for item, ware in self.sheet.wares
            if ware and getattr(ware.goods, "category", "") not in ("mounts", "transport")
        ]
        weight = sum(ware.weight() * item.quantity for item, ware in borne)
        most = self.profile.scores["str"] * _POUNDS_A_POINT * (2 if self.profile.stats.can("carry double") else 1)
        return round(weight + fewest_coins(self.sheet.character.coins) / _COINS_A_POUND, 4), most

    def holdings(self) -> list[Line]:
        weight, most = self.load
        return [Line("Load", f"{pounds(weight)} of {pounds(most)}")] if self.sheet.build.scores else []

    def moved_by_gear(self, before: Self) -> tuple[list[Line], list[str]]:
        was, now = before.profile.figures(), self.profile.figures()
        warnings = [each for each in self._armor_warnings() if each not in before._armor_warnings()]
        return [Line(name, value) for name, value in now.items() if was.get(name) != value], warnings

    def summary(self) -> dict[str, Any]:
        sheet, hero, casting = self.sheet, self.profile, self.sheet.spellcasting
        slots = {str(level): self.left(f"slot {level}") for level in casting.slots}
        if PACT_SLOT in hero.pools:
            level = str(casting.pact_slots[1])
            slots[level] = [a + b for a, b in zip(slots.get(level, [0, 0]), self.left(PACT_SLOT), strict=True)]
        dice = [self.left(f"d{sides}") for sides in sheet.hit_dice]
        weight, most = self.load
        return {
            "level": sheet.level,
            "xp": sheet.xp,
            "classes": sheet.classes,
            "proficiency": sheet.proficiency,
            "initiative": hero.initiative.total,
            "saves": {key: hero.defence(f"{key} save").total for key in ATTRIBUTES},
            "skills": {name: hero.check(name).stat.total for name in hero.book.skills.ordinary},
            "spell_dc": next((hero.spell_dc(gain).total for gain in hero.spell_sources.values()), None),
            "slots": slots,
            "uses": {name: self.left(name) for name, pool in hero.feature_pools.items() if pool.per != "turn"},
            "hit_dice": [sum(left for left, _ in dice), len(sheet.build.levels)],
            "open_choices": [choice.label for choice in sheet.open_choices],
            "weight_lb": float(weight),
            "load": "light" if weight <= most else "overloaded",
        }

    def unspent(self) -> dict[str, str]:
        due = count(self.sheet.levels_due, "level")
        return {due: f"Take your {due} with `/level`."} if self.sheet.levels_due else {}

    def after_award(self) -> str:
        sheet, needed = self.sheet, self.sheet.book.pack.experience[self.sheet.level_earned :]
        if sheet.levels_due:
            return f"{sheet.xp:,} XP, and {count(sheet.levels_due, 'level')} to take with `/level`"
        return f"{sheet.xp:,} XP" + (
            f", {needed[0] - sheet.xp:,} short of level {sheet.level_earned + 1}" if needed else ""
        )

    def play_advice(self) -> str:
        if self.sheet.levels_due:
            return "A level is due: take it with `/level`."
        if self.sheet.open_choices:
            return f"Make {count(len(self.sheet.open_choices), 'open choice')} with `/choose`."
        return f"Play with `/check`, `/attack`{', `/cast`' if self.profile.spell_sources else ''} and `/hp`."
