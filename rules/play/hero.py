"""A character's numbers of the moment. Prices and problems never see these: they go by the sheet."""

from collections.abc import Collection, Iterable
from functools import cache
from pathlib import Path
from typing import cast

from propcache.api import cached_property

from rules.character.effect import Effect
from rules.character.gear import Gear
from rules.character.lifecycle import require_unretired
from rules.character.model import MAX_AMOUNT, Character, Health
from rules.character.numbers import AC, HP, named_in, spelled, title, worked_out
from rules.character.sheet import Sheet
from rules.content.abilities import Defence
from rules.content.book import built_in_book
from rules.content.modifiers import ARMOR_KINDS, SAVES, Modifier
from rules.content.skills import HIT_DICE, Skill
from rules.errors import RuleError
from rules.games.swords_and_magic.load import Load, is_encumbered, load_of
from rules.games.swords_and_magic.sheet import SwordsSheet
from rules.names import Index, count
from rules.play.creature import ABILITY_LOSS, Creature
from rules.play.sources import HINDERED, PHYSICAL, UNHINDERED, burden, lasting
from rules.play.stats import Stat, Stats, stack
from rules.scores.attributes import ATTRIBUTES, Attribute, modifiers_for

BUILT_IN = built_in_book("swords-and-magic", Path(__file__).parents[1] / "games/swords_and_magic/data")
DEFENCES = ("AC", "Fortitude", "Reflexes", "Will")
DEATH_SAVES = 3
"""The successes that make a character stable, or the failures that kill it."""
TOUCH = "Touch AC"
DEFENCE_INDEX = Index(
    "defence",
    {name: name for name in (*DEFENCES, TOUCH)},
    {"Armor Class": "AC", "Dodge": "AC", "Touch": TOUCH, "Fort": "Fortitude", "Ref": "Reflexes", "Reflex": "Reflexes"}
    | {f"{name} save": name for name in ("Fortitude", "Reflexes", "Will")}
    | {"Fort save": "Fortitude", "Reflex save": "Reflexes"},
)
_SAVE_OF = {"con": "Fortitude", "dex": "Reflexes", "wis": "Will"}
_OTHER_NAMES = {"AC": AC, TOUCH: AC, "Fortitude": "con save", "Reflexes": "dex save", "Will": "wis save"}
_NO_CHECKS = ("prof", "level", "speed", "initiative", "bab", "cmd")


def defence_key(text: str) -> Defence:
    """A defence as typed, under the name that data gives it."""
    keys: dict[str, Defence] = {
        "AC": "ac",
        TOUCH: "touch",
        "Fortitude": "fortitude",
        "Reflexes": "reflexes",
        "Will": "will",
    }
    return keys[DEFENCE_INDEX.find(_SAVE_OF.get(spelled(text).removesuffix(" save"), text))]


def unarmored_bonus(score: int, wis_modifier: int) -> int:
    return min(max(0, wis_modifier), score) + score // 5


@cache
def _from_ability(ability: Attribute, amount: int) -> Modifier:
    return Modifier(ability, amount, ability.title())


# This package takes every sheet for a SwordsSheet, so other games' get empty answers.
for _name, _empty in {"scores_only": True, "hp_adjustment": 0, "worn": (), "untrained": (), "skills": {}}.items():
    setattr(Sheet, _name, _empty)
for _name in ("score", "best", "hit_dice_hp", "score_of"):
    setattr(Sheet, _name, lambda *_: 0)


class Hero(Creature):
    def __init__(self, sheet: Sheet, id: str = "hero") -> None:
        character = sheet.character
        super().__init__(sheet.book, id, character.name, character.health, character.effects)
        self.sheet = cast(SwordsSheet, sheet)
        """For what lasts. Its character has the health and effects that this one began with."""

    @property
    def character(self) -> Character:
        return self.sheet.character.but(health=self.health, effects=self.effects)

    @property
    def gear(self) -> Gear:
        return self.sheet.character.gear

    @property
    def changeable(self) -> object:
        return self.health, self.effects, self.gear

    def carrying(self, gear: Gear) -> "Hero":
        return Hero(self.sheet.after(self.character.but(gear=gear)), self.id)

    def require_playable(self) -> None:
        require_unretired(self.sheet.character)
        self.sheet.require_this_game()
        self.sheet.require_scores()

    def require_up(self, at_a_target: bool) -> None:
        """One who is down may still roll, for the table to judge, but changes nobody."""
        if at_a_target and self.state != "up":
            state = "unconscious" if self.state == "stable" else self.state
            raise RuleError(f"{self.name} is {state}, and can do nothing to a target until healed.")

    @cached_property
    def lasting(self) -> list[Modifier]:
        return lasting(self.sheet)

    @cached_property
    def stats(self) -> Stats:
        """The load comes last, since whatever changes Strength changes it."""
        stats = super().stats
        if not self.sheet.today.rules.encumbrance or self.sheet.scores_only:
            return stats
        strength = stats.of("str", base=[Modifier("str", self.sheet.scores["str"])])
        return stats.plus(burden(self.sheet, 0 if strength.has("no") else max(1, strength.total)))

    @property
    def load(self) -> Load:
        return load_of(self.sheet, self.scores["str"])

    @property
    def hit_dice(self) -> int:
        return self.sheet.score(HIT_DICE)

    @property
    def hit_dice_left(self) -> int:
        return max(0, self.hit_dice - self.health.hit_dice_spent)

    @property
    def max_hp_parts(self) -> Stat:
        sheet, con = self.sheet, self.modifiers["con"]
        if HP in sheet.numbers:
            return self.stats.of("max hp", base=worked_out(sheet.numbers, self.modifiers)[HP])
        dice = sheet.hit_dice_hp(0)
        parts = {count(self.hit_dice, "Hit Die", HIT_DICE): dice, "Con": sheet.hit_dice_hp(con) - dice}
        base = [
            Modifier("max hp", amount, source) for source, amount in (parts | {"a GM": sheet.hp_adjustment}).items()
        ]
        return self.stats.of("max hp", base=base)

    @cached_property
    def max_hp(self) -> int:
        """No effect takes it below 1, or gives it to a character that has none."""
        if not self.sheet.max_hp or not (self.stats.on("con", "max hp") or HP in self.sheet.numbers):
            return self.sheet.max_hp
        return min(max(1, self.max_hp_parts.total), MAX_AMOUNT)

    def failing(self, failures: int) -> Health:
        if self.health.failures + failures >= DEATH_SAVES:
            return self.at(0, dead=True)
        return self.at(0, successes=self.health.successes, failures=self.health.failures + failures)

    def at_zero(self, excess: int, critical: bool, types: Collection[str]) -> Health:
        if excess >= self.max_hp:
            return self.at(0, dead=True)
        return self.at(0) if self.hp or not excess else self.failing(2 if critical else 1)

    def to_reach(self, defence: str, occasions: Collection[str]) -> Stat | None:
        """In other games an attack is rolled against AC, and only a save is the player's to roll."""
        if self.sheet.scores_only and defence in ("ac", "touch"):
            return self.defence(DEFENCE_INDEX.find(defence), occasions)
        return None

    def own(self, name: str, occasions: Collection[str] = ()) -> Stat:
        """One of the player's own numbers. What modifies it goes by its name."""
        if name == HP:
            return self.max_hp_parts
        formula, last = self.sheet.numbers[name], name.rpartition(" ")[2]
        if name in (AC, "touch ac"):
            targets = ["ac"]
        elif name in SAVES or last == "save":
            targets = [name, "saves"]
        elif last in ("attack", "damage") or self.is_weapon(name):
            targets = ["damage" if last == "damage" else "attack"]
        elif name in _NO_CHECKS or last == "dc" or name.startswith("passive"):
            targets = [name]
        else:
            targets = [name, "checks", *(f"{each} checks" for each in ATTRIBUTES if each in named_in(formula))]
        parts = worked_out(self.sheet.numbers, self.modifiers)[name]
        return self.stats.of(*dict.fromkeys(targets), base=parts, occasions=occasions)

    def is_weapon(self, name: str) -> bool:
        return bool(self.book.weapons.name_of(name) or BUILT_IN.weapons.name_of(name))

    def own_name(self, text: str) -> str | None:
        return name if self.sheet.numbers and (name := spelled(text)) in self.sheet.numbers else None

    @property
    def initiative(self) -> Stat:
        return self.own("initiative") if self.own_name("initiative") else self.roll("dex", Modifier(""), "initiative")

    def ability(self, ability: Attribute) -> Stat:
        sheet, roll = self.sheet, self.sheet.build.roll
        built = sheet.beneath[ability] + sheet.increases[ability]
        parts = {
            "bought" if not roll else "from the array" if roll.is_array else "rolled": sheet.base[ability],
            sheet.race.name: sheet.beneath[ability] - sheet.base[ability],
            "increases": sheet.increases[ability],
            "career": sheet.scores[ability] - built,
        }
        return self.stats.of(ability, base=[Modifier(ability, amount, source) for source, amount in parts.items()])

    def _is_lost(self, ability: Attribute) -> bool:
        """Damage and drain, unlike a penalty, can take all of a score."""
        losses = (each for effect in self.effects if effect.name in ABILITY_LOSS for each in effect.modifiers)
        return self.sheet.scores[ability] + sum(each.amount for each in losses if each.to == ability) <= 0

    def _brought_on(self, effect: Effect) -> Iterable[str]:
        if effect.name not in ABILITY_LOSS:
            return ()
        lost = [a for a in ATTRIBUTES if any(each.to == a for each in effect.modifiers) and self._is_lost(a)]
        return ["Paralyzed" if ability in ("str", "dex") else "Unconscious" for ability in lost]

    @property
    def drained_to_death(self) -> bool:
        return super().drained_to_death or self._is_lost("con")

    @cached_property
    def scores(self) -> dict[Attribute, int]:
        """A penalty leaves at least 1."""
        if not self.stats.on(*ATTRIBUTES):
            return self.sheet.scores
        scores = dict(self.sheet.scores)
        for ability in ATTRIBUTES:
            if self.stats.on(ability):
                stat = self.ability(ability)
                scores[ability] = 0 if stat.has("no") or self._is_lost(ability) else max(1, stat.total)
        return scores

    @cached_property
    def modifiers(self) -> dict[Attribute, int]:
        if self.scores is self.sheet.scores:
            return self.sheet.modifiers
        return modifiers_for(self.scores)

    def roll(
        self,
        ability: Attribute,
        score: Modifier,
        *targets: str,
        occasions: Collection[str] = (),
        hindered: bool = False,
        own: Iterable[Modifier] = (),
    ) -> Stat:
        """What is added to a d20: a score, an ability's modifier, and whatever modifies `targets`."""
        if hindered:
            targets += (HINDERED,)
        if ability in ("str", "dex"):
            targets += (PHYSICAL,) if hindered else (PHYSICAL, UNHINDERED)
        base = (score, _from_ability(ability, self.modifiers[ability]), *own)
        return self.stats.of(*targets, base=base, occasions=occasions)

    def check_score(self, skill: Skill) -> int:
        """The Bard's Perform names no specialty, and serves for any."""
        score = self.sheet.score(skill.name)
        return max(score, self.sheet.score("Perform")) if skill.base == "Perform" else score

    def check(self, skill: Skill, ability: Attribute | None = None, occasions: Collection[str] = ()) -> Stat:
        """For an ability or an ordinary skill; `ability` picks a skill's second key ability."""
        row, name = skill.row, skill.name
        key = ability or skill.ability or (row and row.key_ability)
        assert key
        if row and (own := self.own_name(name)):
            return self.own(own, occasions)
        names = () if not row else (name.lower(), row.name.lower()) if skill.specialty else (name.lower(),)
        score = Modifier("checks", self.check_score(skill), name)
        hindered = row is not None and row.armor_penalty
        return self.roll(key, score, *names, f"{key} checks", "checks", occasions=occasions, hindered=hindered)

    @property
    def passive_perception(self) -> int:
        return 10 + self.check(self.sheet.book.skills.all["Perception"]).total

    def defence(self, name: str, occasions: Collection[str] = ()) -> Stat:
        if self.sheet.scores_only and (own := self._own_defence(name)):
            return self.own(own, occasions)
        if name in ("AC", TOUCH):
            every = self._armor_class
            return stack(every if name == "AC" else [each for each in every if each.kind not in ARMOR_KINDS], occasions)
        sheet = self.sheet
        key = BUILT_IN.skills.rows[name].key_ability
        assert key
        save = self.roll(key, Modifier("saves", sheet.score(name), name), name.lower(), "saves", occasions=occasions)
        return save.plus(Modifier("saves", max(0, self.modifiers["cha"]), "Grace")) if "Grace" in sheet.skills else save

    def defence_name(self, text: str) -> str:
        """As its game calls it."""
        name = DEFENCE_INDEX.find(text)
        return title(self._own_defence(name) or _OTHER_NAMES[name]) if self.sheet.scores_only else name

    def _own_defence(self, name: str) -> str | None:
        """A 5e sheet has a `dex save` where a Pathfinder one has `reflexes`."""
        return self.own_name(name) or self.own_name(_OTHER_NAMES[name])

    @cached_property
    def _armor_class(self) -> list[Modifier]:
        sheet, dexterity = self.sheet, self.modifiers["dex"]
        if sheet.scores_only:
            return [Modifier("ac", 10, "to start with"), Modifier("ac", dexterity, "Dex"), *self.stats.on("ac")]
        cap = min([dexterity, *(each.amount for each in self.stats.on("dex bonus"))])
        found = [
            Modifier("ac", sheet.score("Dodge"), "Dodge"),
            *self.stats.on("ac"),
            Modifier("ac", cap, "Dex"),
        ]
        unarmored = all(piece.armor.is_shield for piece in sheet.worn) and sheet.score("Unarmored")
        if unarmored and not is_encumbered(sheet, self.scores["str"]):
            found.append(Modifier("ac", unarmored_bonus(unarmored, self.modifiers["wis"]), "Unarmored"))
        return found

    @property
    def speed_parts(self) -> Stat:
        if "speed" in self.sheet.numbers:
            return self.own("speed")
        return self.stats.of("speed", base=[Modifier("speed", self.sheet.race.speed, self.sheet.race.name or "base")])

    @property
    def speed(self) -> int:
        stat = self.speed_parts
        return 0 if stat.has("no") else max(0, stat.total) // (2 if stat.has("half") else 1)

    def activation_score(self, skill: Skill) -> int:
        """What a d20 must not exceed. The songs that have no score use Perform's."""
        return self.sheet.score(skill.name) if skill.scored else self.sheet.best("Perform")
