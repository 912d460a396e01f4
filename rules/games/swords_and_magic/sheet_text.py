"""What is said about a Swords & Magic character."""

from operator import attrgetter
from typing import Any, Self

from rules.character import gear
from rules.character.model import Item
from rules.content.equipment import Armor
from rules.content.money import pounds
from rules.content.races import Race
from rules.content.skills import HIT_DICE, Kind, Skill
from rules.engine.sheet_text import Line, Section, SheetText
from rules.games.swords_and_magic.numbers import SwordsNumbers
from rules.games.swords_and_magic.passives import HINDERED
from rules.games.swords_and_magic.sheet import SwordsSheet
from rules.games.swords_and_magic.skill_text import what_it_does
from rules.games.swords_and_magic.spells import casting_skill, magic_attack
from rules.games.swords_and_magic.weapons import Attack, attacks
from rules.names import listing, spent_and_left


class SwordsText(SheetText):
    sheet: SwordsSheet
    profile: SwordsNumbers
    no_hit_points = "0 (no Hit Die)"
    gains_come_from = "career"

    def progress(self) -> str:
        return spent_and_left(self.sheet.xr_spent, self.sheet.xr_total, "XR")

    def vitals(self) -> list[Line]:
        hero = self.profile
        hit_dice = [Line("Hit Dice", f"{self.hero.hit_dice_left}/{hero.hit_dice}")] if self.sheet.max_hp else []
        return [*hit_dice, Line("Speed", f"{hero.speed} ft"), Line("Passive Perception", str(hero.passive_perception))]

    def sections(self, in_full: bool) -> list[Section]:
        sheet, has_scores = self.sheet, self.sheet.build.scores is not None
        scores = [
            Line(each.at(sheet.score(each.name))) for each in self._held("core", "weapon") if each.name != HIT_DICE
        ]
        fighting = [
            Section("Defences", [self._defence(key, in_full) for key in self.profile.words.defences], "tiles"),
            Section("Armor", [*map(Line, self._armor_warnings())], "warnings"),
            Section("Attacks", [self._attack(each, in_full) for each in attacks(self.profile)]),
            Section("Combat scores", scores, "list"),
        ]
        spells = sorted(self._held("spell"), key=attrgetter("spell.tier"))
        return [
            *(fighting if has_scores else ()),
            Section("Skills", self._skills(untrained_too=in_full and has_scores), "columns"),
            Section("Powers", [self._power(each) for each in self._held("extraordinary", "supernatural")]),
            Section("Spells (cast on d20 ≤ its number)", [self._spell(each) for each in spells]),
            Section(
                "Feats", [Line(each.name, about=each.row.summary) for each in self._held("feat") if each.row], "list"
            ),
        ]

    def _held(self, kind: Kind, other: Kind | None = None) -> list[Skill]:
        by_kind = self.sheet.by_kind
        return sorted(by_kind[kind] + by_kind[other], key=attrgetter("name")) if other else by_kind[kind]

    def _defence(self, key: str, in_full: bool = False) -> Line:
        stat, name = self.profile.defence(key), self.profile.words.defences[key]
        about = ", ".join(f"{each.source} {each.amount:+}" for each in stat.parts if each.amount) if in_full else ""
        return Line(name, f"{stat.total:+}", about=about)

    def _armor_warnings(self) -> list[str]:
        return [
            f"Untrained in {piece.armor.name}: no casting" + (f", and {cost} on Str and Dex rolls" if cost else "")
            for piece in self.sheet.untrained
            for cost in ["disadvantage" if piece.armor.is_shield else piece.penalty]
        ]

    def _attack(self, attack: Attack, in_full: bool) -> Line:
        about = ", ".join(filter(None, [attack.weapon.damage_kind, attack.about])) if in_full else ""
        return Line(attack.name, attack.bonuses, " · ".join(filter(None, [attack.damage, attack.critical])), about)

    def _skills(self, untrained_too: bool) -> list[Line]:
        hero, book = self.profile, self.sheet.book
        skills = self._held("ordinary")
        if untrained_too:
            trained = {skill.base for skill in skills}
            others = [book.skills.all[name] for name in book.skills.ordinary if name not in trained]
            skills = sorted([*skills, *others], key=attrgetter("name"))
        return [
            Line(
                skill.name,
                f"{hero.skill_check(skill).total:+}",
                f"score {score}" if (score := hero.check_score(skill)) else "",
            )
            for skill in skills
        ]

    def _power(self, skill: Skill) -> Line:
        assert skill.row
        score = self.sheet.score(skill.name)
        activation = f"works on d20 ≤ {self.profile.activation_score(skill)}" if skill.activated else ""
        detail = "; ".join(filter(None, [what_it_does(self.profile, skill, score), activation]))
        return Line(skill.name, str(score) if skill.scored else "", detail, skill.row.summary)

    def _spell(self, skill: Skill) -> Line:
        """Its number is what the d20 must not pass: the score, with synergy and whatever else counts now."""
        sheet, spell, score = self.sheet, skill.spell, self.sheet.score(skill.name)
        assert spell
        casting = casting_skill(self.profile, skill)
        number = self.profile.stats.of("casting", base=casting.parts).total
        facts = [f"tier {spell.tier}", sheet.casting_ability(skill.name).title()]
        if spell.against and not skill.name.endswith("(self)"):
            facts.append(f"attack {magic_attack(self.profile, skill, casting).total:+}")
        if number != score:
            facts.append(f"score {score}")
        return Line(skill.name, str(number), ", ".join(facts), spell.summary)

    def party_figures(self) -> list[Line]:
        xr = Line("XR", f"{self.sheet.xr_left} left of {self.sheet.xr_total}")
        return [self._defence("ac"), Line("Passive Perception", str(self.profile.passive_perception)), xr]

    def traits(self, race: Race) -> list[str]:
        size = ["Small (+1 AC)"] if race.small else []
        return [*size, *race.traits, "Speaks Common" + (f" and {race.language}" if race.language else "")]

    def item_notes(self, item: Item) -> list[str]:
        ware = self.sheet.book.ware(item.name)
        if ware and ware.form and (wands := gear.wands(self.sheet.book, item)):
            *others, last = (f"{f'{each.spell} ' if ware.goods else ''}{each.charges}" for each in wands)
            return [*others, last + (" charge" if wands[-1].charges == 1 else " charges")]
        return [f"+{ware.armor.ac_bonus + ware.plus} AC"] if item.worn and ware and ware.armor else []

    def armor_gloss(self, armor: Armor) -> str:
        return super().armor_gloss(armor) + ("" if self.sheet.score(armor.proficiency) else ", untrained")

    def holdings(self) -> list[Line]:
        if not self.sheet.build.scores:
            return []
        load = self.profile.load
        level, limits = load.level, [each for each in load.limits if load.pounds <= each]
        limit = f"up to {pounds(limits[0])}" if limits else f"past {pounds(load.limits[-1])}"
        is_idle = level != "light" and not self.sheet.today.rules.encumbrance
        text = f"{pounds(load.pounds)}, {level} ({limit})"
        return [Line("Load", text, about="The load costs nothing here: encumbrance is off." if is_idle else "")]

    def moved_by_gear(self, before: Self) -> tuple[list[Line], list[str]]:
        was, now, rearmed = before.profile, self.profile, self.sheet.worn != before.sheet.worn
        moved = self.holdings() if now.load.level != was.load.level else []
        if rearmed or (was.speed, was.defence("ac")) != (now.speed, now.defence("ac")):
            penalty = Line("Check penalty", str(now.stats.of(HINDERED).total))
            moved += [self._defence("ac"), Line("Speed", f"{now.speed} ft"), penalty]
        saves = (key for key in now.words.defences if key not in now.words.attacked)
        moved += [self._defence(key) for key in saves if now.defence(key).total != was.defence(key).total]
        return moved, self._armor_warnings() if rearmed else []

    def summary(self) -> dict[str, Any]:
        sheet, load = self.sheet, self.profile.load
        skills = {name: held.score for name, held in sheet.skills.items()}
        xr = {"xr_spent": sheet.xr_spent, "xr_total": sheet.xr_total}
        return xr | {"weight_lb": float(load.pounds), "load": load.level, "skills": skills}

    def unspent(self) -> dict[str, str]:
        left = f"{self.sheet.xr_left} XR"
        return {left: f"Spend your {left} with `/skill` or in `/build`."} if self.sheet.xr_left > 0 else {}

    @property
    def _affords_hit_die(self) -> bool:
        return self.sheet.xr_left >= self.sheet.book.skills.all[HIT_DICE].cost

    def missing(self) -> str:
        first = "" if self._affords_hit_die else " Lower another skill to pay for it."
        return "" if self.sheet.max_hp else f"It has no hit points: take `/skill hit dice 1`, under Skills.{first}"

    def play_advice(self) -> str:
        sheet = self.sheet
        if not sheet.max_hp:
            how = "Get a Hit Die" if self._affords_hit_die else "Once a GM awards XR, get a Hit Die"
            return f"It has no hit points yet. {how} with `/train hit dice`."
        cast = ["`/cast`"] if self._held("spell") else []
        train = f" Spend your {sheet.xr_left} XR with `/train`." if sheet.xr_left > 0 else ""
        return f"Play with {listing(['`/check`', '`/attack`', *cast, '`/hp`'])}.{train}"
