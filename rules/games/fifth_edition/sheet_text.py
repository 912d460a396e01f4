"""What is said about a 5e character."""

from typing import Any, Self

from rules.character import gear
from rules.character.model import Item
from rules.character.numbers import AC
from rules.content.equipment import Armor
from rules.content.money import pounds
from rules.engine.sheet_text import Line, Section, SheetText
from rules.games.fifth_edition import carrying, item_powers
from rules.games.fifth_edition.equipment import armor_facts
from rules.games.fifth_edition.numbers import FifthNumbers
from rules.games.fifth_edition.printed import printed_sections
from rules.games.fifth_edition.sheet import FifthSheet
from rules.games.fifth_edition.sheet_lines import (
    EXPERT,
    WRITTEN_IN,
    all_marked,
    attack_lines,
    attacks_title,
    casting_lines,
    counted_pools,
    held_of,
    marked,
    named_features,
    roll_line,
    save_line,
    tier_title,
    uses_of,
)
from rules.games.fifth_edition.spellcasting import PACT_SLOT
from rules.names import count
from rules.scores.attributes import ATTRIBUTES


class FifthText(SheetText):
    sheet: FifthSheet
    profile: FifthNumbers
    no_hit_points = "none until it has a class"
    layout = "fifth_edition"

    def identity(self) -> list[str]:
        sheet, classes = self.sheet, self.sheet.class_text
        for subclass in sheet.gained.subclasses.values():
            classes = classes.replace(f"({subclass})", f"({marked(sheet, subclass)})")
        return [marked(sheet, sheet.race_name or ""), classes, sheet.build.background or ""]

    def progress(self) -> str:
        return f"{self.sheet.xp:,} XP" if self.sheet.xp else ""

    def left(self, pool: str) -> list[int]:
        return list(uses_of(self.hero, pool))

    def left_text(self, pool: str) -> str:
        left, most = uses_of(self.hero, pool)
        return f"{left}/{most}"

    def vitals(self) -> list[Line]:
        hero = self.profile
        dice = " + ".join([f"{self.left_text(f'd{sides}')} d{sides}" for sides in self.sheet.hit_dice])
        return [
            Line("AC", str(hero.defence(AC).total)),
            Line("Speed", f"{hero.speed} ft"),
            Line("Init", f"{hero.initiative.total:+}"),
            Line("Prof", f"{self.sheet.proficiency:+}"),
            *([Line("Hit Dice", dice)] if dice else []),
        ]

    def _passive_perception(self) -> Line:
        return Line("Passive Perception", str(self.profile.passive("Perception").total))

    def party_figures(self) -> list[Line]:
        armor_class = Line("AC", str(self.profile.defence(AC).total))
        return [Line("Level", str(self.sheet.level)), armor_class, self._passive_perception()]

    def sections(self, in_full: bool) -> list[Section]:
        """For the chat, which has room only for what is needed in play."""
        sheet, hero = self.sheet, self.profile
        if not sheet.classes:
            return []
        trained = [name for name in hero.book.skills.ordinary if name in sheet.proficiencies]
        skills = [
            roll_line(name, hero.check(name).stat, EXPERT if name in sheet.expertise else "")
            for name in (*trained, *hero.tools)
        ]
        pools = counted_pools(hero)
        spells = sheet.spellcasting.by_name
        uses = [Line(marked(sheet, name) + " (no slot)" * (name in spells), self.left_text(name)) for name in pools]
        features = [name for name in named_features(sheet) if name not in pools]
        return [
            Section("Saves", [save_line(hero, key) for key in ATTRIBUTES], "tiles"),
            Section("Armor", [*map(Line, self._armor_warnings())], "warnings"),
            Section(attacks_title(hero), attack_lines(hero)),
            Section(
                f"Skills ({EXPERT} expertise)" if sheet.expertise else "Skills",
                [*skills, self._passive_perception()],
                "list",
            ),
            Section("Spells", self.spell_lines()),
            Section("Uses left", uses),
            Section("Features", [*map(Line, all_marked(sheet, features))], "list"),
            self._write_ins(),
            Section("Languages", [*map(Line, held_of(sheet, "languages"))], "list"),
        ]

    def printed_sections(self, in_full: bool) -> list[Section]:
        if not self.sheet.build.scores:
            return []
        return [
            Section("Armor", [*map(Line, self._armor_warnings())], "warnings"),
            Section("Senses", [self._passive_perception()], "tiles"),
            *printed_sections(self.hero, self.profile, in_full),
            self._write_ins(),
        ]

    def _write_ins(self) -> Section:
        names = [each.name + ("" if each.approved else " (not yet approved)") for each in self.sheet.build.write_ins]
        return Section(f"{WRITTEN_IN} Written in", [*map(Line, names)], "list")

    def spell_lines(self) -> list[Line]:
        """Its DC and attack by source, and then its slots and spells by level."""
        hero, casting = self.profile, self.sheet.spellcasting
        found = casting_lines(hero)
        if PACT_SLOT in hero.pools:
            found.append(Line("Pact slots", self.left_text(PACT_SLOT), f"level {casting.pact_slots[1]}"))
        by_tier = casting.by_tier
        for tier in sorted({*by_tier, *casting.slots}):
            slots = self.left_text(f"slot {tier}") if tier in casting.slots else ""
            names = ", ".join(all_marked(self.sheet, [each.name for each in by_tier.get(tier, ())]))
            found.append(Line(tier_title(tier), slots, names))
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
        if ware is None:
            return []
        notes = ["not attuned"] if ware.needs_attuning and not item.worn else []
        if ware.has_charges:
            notes.append(item_powers.charges_text(ware, item))
        if ware.armor and item.worn:
            bonus = ware.armor.ac_bonus + ware.plus
            notes.append(f"+{bonus} AC" if ware.armor.is_shield else f"AC {10 + bonus}")
        return notes

    @property
    def has_small_gear(self) -> bool:
        return False

    def armor_gloss(self, armor: Armor) -> str:
        untrained = "" if self.profile.is_trained_in(gear.Worn(armor, 0)) else ", untrained"
        return f"AC {armor_facts(armor)['armor class']}{untrained}"

    @property
    def load(self) -> tuple[float, int]:
        return carrying.load(self.profile)

    def holdings(self) -> list[Line]:
        weight, most = self.load
        found = [Line("Load", f"{pounds(weight)} of {pounds(most)}")] if self.sheet.build.scores else []
        attuned = len([item for item, ware in self.sheet.wares_worn if ware.needs_attuning])
        return found + [Line("Attuned", f"{attuned} of {carrying.attunements(self.profile)}")] * bool(attuned)

    def _gear_warnings(self) -> list[str]:
        hero, (weight, most) = self.profile, self.load
        weak = (each.armor for each in hero.worn if each.armor.strength > hero.scores["str"])
        noisy = (each.armor for each in hero.worn if any(m.to == "stealth" for m in each.armor.modifiers))
        slowing = [
            *(f"{armor.name} needs Str {armor.strength}: 10 ft slower" for armor in weak),
            *([f"Over the {pounds(most)} that it can carry: speed 5 ft"] * (weight > most > 0)),
        ]
        return [
            *self._armor_warnings(),
            *([] if hero.stats.on("least speed") else slowing),
            *(f"{armor.name} gives disadvantage on Stealth" for armor in noisy),
        ]

    def moved_by_gear(self, before: Self) -> tuple[list[Line], list[str]]:
        was, now = (
            each.profile.figures() | {line.name: line.value for line in each.holdings()} for each in (before, self)
        )
        warnings = [each for each in self._gear_warnings() if each not in before._gear_warnings()]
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
            "uses": {name: self.left(name) for name in counted_pools(hero)},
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
