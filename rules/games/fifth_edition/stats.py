"""A 5e character's scores, hit points, speed, AC and d20 tests, each of which can list its parts."""

from collections.abc import Collection, Iterator, Mapping, Sequence

from propcache.api import cached_property

from rules.character import gear
from rules.character.effect import Effect
from rules.character.model import Character
from rules.character.numbers import AC, spelled
from rules.content.formulas import NAMED, average, filled
from rules.content.modifiers import Modifier
from rules.engine.character import OF_SCORES, CharacterProfile
from rules.engine.profile import NamedStat, remembered
from rules.engine.stats import Stat, stack
from rules.errors import RuleError
from rules.games.fifth_edition import carrying
from rules.games.fifth_edition.gains import Gain
from rules.games.fifth_edition.monster import FifthMonster
from rules.games.fifth_edition.sheet import FifthSheet
from rules.names import called, count, did_you_mean, quoted
from rules.scores.attributes import ATTRIBUTE_INDEX, ATTRIBUTES, Attribute

_WORN = {"armor", "light armor", "medium armor", "heavy armor", "shield"}
"""Occasions that go by what a character wears."""
_NO_SKILLS = (*ATTRIBUTES, "initiative")
"""Checks that every game has."""
_SAVES = {f"{key} save": key for key in ATTRIBUTES}


class FifthStats(CharacterProfile[FifthSheet]):
    monster_class = FifthMonster

    def __init__(self, sheet: FifthSheet) -> None:
        super().__init__(sheet)
        self.hit_dice, self.size = len(sheet.build.levels), sheet.size

    def is_the_same_with_gear_of(self, character: Character) -> bool:
        """An archer's every shot changes its gear."""
        return carrying.has_only_shot(self, character)

    # What it always has

    @cached_property
    def learned(self) -> frozenset[str]:
        return frozenset(map(str.lower, self.sheet.feature_names))

    @cached_property
    def worn(self) -> list[gear.Worn]:
        return gear.worn(self.book, self.sheet.character.gear) if self.has_gear else []

    @cached_property
    def wearing(self) -> set[str]:
        kinds = {each.armor.category for each in self.worn}
        suits = {word for kind in kinds - {"shield"} for word in ("armor", f"{kind} armor")}
        return suits | kinds & {"shield"}

    @cached_property
    def wears_mundane_armor(self) -> bool:
        suits = (each.armor for each in self.worn if not (each.is_magic or each.armor.is_shield))
        return any(each.ac_bonus > self.levels_of("Corroded Armor") for each in suits)

    def is_trained_in(self, piece: gear.Worn) -> bool:
        return ("shields" if piece.armor.is_shield else f"{piece.armor.category} armor") in self.sheet.proficiencies

    @cached_property
    def lasting(self) -> Sequence[Modifier]:
        """No form takes away the hit points that a feature gives."""
        found, of_gear, modifiers = [], super().lasting, self.sheet.modifiers
        if of_gear and any(each.to in OF_SCORES for each in of_gear):  # A feature goes by a score that an item raises.
            dressed = self._afresh()
            dressed.lasting = of_gear
            modifiers = dressed.modifiers
        for gain in self.sheet.giving["modifiers"]:
            own = self._of_feature(gain, modifiers)
            found += own if self.keeps(gain) else [each for each in own if each.to == "max hp"]
        return [*found, *self._of_armor(), *of_gear, *(self.form.own_modifiers if self.form else ())]

    def _of_gear(self) -> list[Modifier]:
        return self._as_dressed([*super()._of_gear(), *carrying.raised(self.sheet)]) if self.has_gear else []

    def _as_dressed(self, modifiers: list[Modifier]) -> list[Modifier]:
        """Each that goes by what is worn counts always, or is left out."""
        found = []
        for each in modifiers:
            if not (each.when and each.occasions <= _WORN):
                found.append(each)
            elif each.occasions.isdisjoint(self.wearing) == each.when.startswith("unless "):
                found.append(each.but(when=""))
        return found

    def keeps(self, gain: Gain) -> bool:
        """Wild Shape takes the place of its species' traits. Any other form leaves at most its spellcasting."""
        if self.form is None or self.form_scores == "all":
            return self.form is None
        if self._form_skills == "better":
            return gain.origin.source not in self.book.races.entries
        return bool(gain.feature.slots)

    @property
    def _form_skills(self) -> str:
        return next(each.form_skills for each in self._effects if each.becomes)

    def values(self, gain: Gain, modifiers: Mapping[Attribute, int] | None = None) -> dict[str, int]:
        """What the names in a feature's formulas stand for. `modifiers` are for before its own are known."""
        sheet = self.sheet
        return gain.values(modifiers or self.modifiers, sheet.proficiency, sheet.spellcasting.attribute_of(gain))

    def worked_out(self, formula: str, gain: Gain, modifiers: Mapping[Attribute, int] | None = None) -> int:
        return int(formula) if formula.isdecimal() else average(formula, self.values(gain, modifiers))

    def _of_feature(self, gain: Gain, modifiers: Mapping[Attribute, int]) -> list[Modifier]:
        sheet, found = self.sheet, []
        for each in self._as_dressed(gain.modifiers):
            if each.when == "with choice":
                picks = [pick.lower() for pick in sheet.picks_of(gain)]
                each = each.but(when=f"with {' or '.join(picks) or 'choice'}")
            if each.dice and "d" in NAMED.sub("", each.dice):
                each = each.but(dice=filled(each.dice, self.values(gain, modifiers)))
            elif each.dice:
                amount = self.worked_out(each.dice[1:], gain, modifiers) * (-1 if each.dice[0] == "-" else 1)
                least = gain.feature.least
                each = each.but(dice="", amount=amount if least is None else max(amount, least))
            found.append(each)
        return found

    def _of_armor(self) -> Iterator[Modifier]:
        for piece in self.worn:
            if not piece.armor.is_shield and not self.is_trained_in(piece):
                source = f"untrained in {piece.armor.name}"
                yield Modifier("casting", source=source, how="no")
                yield from (Modifier(f"{key} rolls", source=source, how="disadvantage") for key in ("str", "dex"))

    @property
    def sustained(self) -> list[Effect]:
        """The effects that it concentrates on."""
        return [each for each in self._effects if each.sustained]

    def best(self, what: str, occasions: Collection[str] = ()) -> int:
        """For what does not add up, such as darkvision and extra attacks: the most that one source gives."""
        parts = self.stats.of(what, occasions=occasions).parts if what in self.stats.targets else ()
        return max([part.amount for part in parts]) if parts else 0

    # Scores, hit points and speed

    def attribute(self, key: Attribute) -> Stat:
        stat = super().attribute(key)
        if key in self._scores_of_form:
            return self._at_least(key, stat)
        raised = [Modifier(key, amount, source) for each, amount, source in self.sheet.raised_by if each == key]
        first, *rest = [part for part in stat.parts if part.source != "increases"]
        return self._at_least(key, Stat((first, *raised, *rest), stat.outdone, stat.possible))

    def _at_least(self, what: str, stat: Stat) -> Stat:
        """Raised to what an item or a spell sets it to."""
        if not (floors := self.stats.on(f"least {what}")):
            return stat
        least = max(floors, key=lambda each: each.amount)
        return stat.plus(least.but(to=what, amount=max(0, least.amount - stat.total)))

    @property
    def max_hp_parts(self) -> Stat:
        """A form's Con changes no hit points."""
        dice, con = self.sheet.hit_dice_hp(0), (self.sheet if self.form else self).modifiers["con"]
        parts = {
            count(self.hit_dice, "Hit Die", "Hit Dice"): dice,
            "Con": self.sheet.hit_dice_hp(con) - dice,
            "a GM": self.sheet.hp_adjustment,
        }
        return self.stats.of("max hp", base=[Modifier("max hp", amount, source) for source, amount in parts.items()])

    @property
    def speed_parts(self) -> Stat:
        if self.form:
            speed = self.stats.of("speed", base=[Modifier("speed", self.form.top_speed, self.form.short_name)])
        else:
            speed = super().speed_parts
        if "least speed" in self.stats.targets:  # What sets a speed also makes light of armor and loads.
            return self._at_least("speed", speed)
        for piece in self.worn:
            if (needed := piece.armor.strength) > self.scores["str"]:
                speed = speed.plus(Modifier("speed", -10, f"{piece.armor.name} needs Str {needed}"))
        return speed.plus(*carrying.overload(self, speed.total))

    # D20 tests

    def proficiency(self, name: str) -> list[Modifier]:
        """What being proficient in a skill, a tool or a save adds."""
        if name not in self.sheet.proficiencies:
            return []
        once = Modifier("d20", self.sheet.proficiency, "proficiency")
        return [once, once.but(source="expertise")] if name in self.sheet.expertise else [once]

    @property
    def initiative(self) -> Stat:
        return self.roll("dex", "initiative", "dex checks", "checks")

    @remembered
    def defence(self, key: str, occasions: frozenset[str] = frozenset()) -> Stat:
        if key in self.words.attacked:
            return self._armor_class(occasions)
        attribute = _SAVES.get(key) or ATTRIBUTE_INDEX.find(key.split()[0])
        return self.roll(attribute, key, "saves", base=self._trained(key, attribute), occasions=occasions)

    def _trained(self, name: str, key: Attribute) -> list[Modifier]:
        """Its proficiency in a save or a skill, or its form's: see `EffectKeys.form_skills`."""
        if self.form is None:
            return self.proficiency(name)
        whose = self._form_skills
        own = [] if self.form_scores == "all" or whose == "form" else self.proficiency(name)
        if whose == "own" or name.lower() not in self.form.bonuses:
            return own
        scored = self.form_profile if whose == "form" and self.form_profile else self
        forms = [Modifier("d20", self.form.bonuses[name.lower()] - scored.modifiers[key], self.form.short_name)]
        return max(own, forms, key=lambda parts: sum(each.amount for each in parts))

    def _armor_class(self, occasions: frozenset[str]) -> Stat:
        """One way to a base AC counts: armor, or else the best of the others. Mage Armor's `armor` bonus is one."""
        found = self.stats.on(AC)
        conjured = [each for each in found if each.kind == "armor"]
        shields = [each for each in self.worn if each.armor.is_shield and self.is_trained_in(each)]
        ways = [*self._base_armor(conjured)]
        parts = max(ways, key=lambda way: stack(way, occasions).total) if ways[1:] else ways[0]
        parts += [Modifier(AC, each.armor.ac_bonus + each.plus, each.armor.name) for each in shields]
        stat = stack(parts + [each for each in found if each.kind != "armor"], occasions)
        return self._at_least(AC, stat)

    def _base_armor(self, conjured: list[Modifier]) -> Iterator[list[Modifier]]:
        dex = Modifier(AC, self.modifiers["dex"], "Dex")
        if self.form:
            yield [Modifier(AC, self.form.ac, self.form.short_name)]
        for piece in self.worn:
            if not (armor := piece.armor).is_shield:
                top = dex.amount if armor.max_dex is None else armor.max_dex
                counted = 0 if armor.category == "heavy" else min(dex.amount, top)
                yield [Modifier(AC, 10 + armor.ac_bonus + piece.plus, armor.name), dex.but(amount=counted)]
                return
        yield [Modifier(AC, 10, "to start with"), dex, *conjured]
        for gain in self.sheet.giving["unarmored"]:
            if (formula := gain.feature.unarmored) and (gain.feature.allows_shield or "shield" not in self.wearing):
                named = [key for key in ATTRIBUTES if key in formula]
                rest = self.worked_out(formula, gain) - sum(self.modifiers[key] for key in named)
                yield [Modifier(AC, rest, gain.name), *(Modifier(AC, self.modifiers[k], k.title()) for k in named)]

    def skill(self, name: str, key: Attribute, occasions: Collection[str] = ()) -> Stat:
        """A check with a skill or a tool."""
        trained = self._trained(name, key)
        dabbled = ["untrained skills"] if not trained and name in self.book.skills.ordinary else []
        return self.roll(key, name.lower(), *dabbled, f"{key} checks", "checks", base=trained, occasions=occasions)

    @cached_property
    def tools(self) -> list[str]:
        """Those that it is proficient with."""
        return sorted([name for name in self.sheet.proficiencies if name in self.book.goods])

    def check(self, text: str, occasions: frozenset[str] = frozenset(), attribute: str = "") -> NamedStat:
        if self.own_name(text) or spelled(text) in _NO_SKILLS:
            return super().check(text, occasions, attribute)
        skill = self.book.skills.get(text)
        if skill and skill.row and skill.row.key_ability:
            name, key = skill.name, skill.row.key_ability
        elif (tool := self.book.goods.get(self.book.items.get(text) or "")) and tool.tool_group:
            name, key = tool.name, tool.tool_ability
        elif skill:
            raise RuleError(f"{skill.name} is rolled with {'/cast' if skill.spell else '/attack'}.")
        elif len(meant := called(text, [*self.book.skills.ordinary, *self.tools])) == 1:
            return self.check(meant[0], occasions, attribute)
        else:
            hint = did_you_mean(text, self.suggestions("check")) or " Pick one from the list as you type."
            raise RuleError(f"There is no skill, tool or save called {quoted(text)}.{hint}")
        if self.stats.can("use strength", [name.lower()]) and self.modifiers["str"] >= self.modifiers[key]:
            key = "str"
        return NamedStat(name, self.skill(name, ATTRIBUTE_INDEX.find(attribute) if attribute else key, occasions))

    def passive(self, name: str) -> Stat:
        """Advantage counts as 5, and dice count for nothing."""
        stat = self.check(name).stat
        parts = [part for part in stat.parts if part.how == "add" and not part.dice]
        edge = Modifier(name, 5 * stat.edge, "advantage" if stat.edge > 0 else "disadvantage")
        return Stat((Modifier(name, 10, "to start with"), *parts)).plus(edge)
