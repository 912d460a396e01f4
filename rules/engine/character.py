"""The profile of a creature with a sheet: six scores, the player's own numbers, and death saves.

A game's characters add to this. Prices and problems never see these numbers of the moment: they go by the sheet.
"""

import re
from collections.abc import Collection, Sequence, Set
from typing import ClassVar, Generic, Self

from propcache.api import cached_property
from typing_extensions import TypeVar

from rules.character import gear
from rules.character.lifecycle import require_unretired
from rules.character.model import MAX_AMOUNT, OFF_THE_SHEET, Character, Companion, Health
from rules.character.numbers import AC, HP, named_in, number_name, spelled, title, worked_out
from rules.character.sheet import Sheet
from rules.content.book import Book
from rules.content.modifiers import Modifier
from rules.content.monsters import Monster
from rules.content.vocabulary import Rest
from rules.engine import checks, health
from rules.engine.actions import Action, Offer, Question
from rules.engine.creature import Creature
from rules.engine.events import Noted, Rested
from rules.engine.monster import MonsterProfile
from rules.engine.profile import NamedStat, Profile, remembered
from rules.engine.scene import Scene
from rules.engine.stats import Stat, stack
from rules.engine.use import Use
from rules.errors import RuleError
from rules.model import twin
from rules.names import did_you_mean
from rules.scores.attributes import ATTRIBUTE_INDEX, ATTRIBUTES, NAMES, Attribute, modifiers_for

S = TypeVar("S", bound=Sheet, default=Sheet, covariant=True)
WIELDING = ("attack", "damage")
"""What a weapon's modifiers add to these is for its own attacks alone."""
NOT_ROLLED = (HP, AC, "touch ac", "speed", "level")
_VARIANTS_KEPT = 4
OF_SCORES = frozenset((*ATTRIBUTES, *(f"least {key}" for key in ATTRIBUTES)))
_NO_CHECKS = ("prof", "level", "speed", "initiative", "bab", "cmd")
_NAMED = re.compile(r"(?:^(?=@?\w+ ?(?:[+-]|$))|(?<=[^ ][+-])|(?<= [+-])) ?@?([^\W\d_]{3,})\b")


def names_a_number(text: str) -> bool:
    return any(found.start() for found in _NAMED.finditer(text))


class CharacterProfile(Profile, Generic[S]):
    sheet: S
    monster_class: ClassVar[type[MonsterProfile]] = MonsterProfile
    """For its companions, and for the attacks of a form that it takes."""

    def __init__(self, sheet: S) -> None:
        super().__init__(sheet.book)
        self.sheet, self.size = sheet, "small" if sheet.race.small else "medium"

    def _afresh(self) -> Self:
        return type(self)(self.sheet)

    def creature(self, id: str = "hero", controller: int | None = None) -> Creature[Self]:
        """The character as its sheet has it."""
        own = self.sheet.character
        return Creature(id, own.name, self, own.health, own.effects, own.gear, own.ammunition, controller=controller)

    def carried_over(self, character: Character, changed: Set[str]) -> Self | None:
        """For its character after a change to these fields, with what it has worked out. None if that may differ."""
        kept, variants = list(self._variants.items())[-_VARIANTS_KEPT:], dict[object, Self]()
        if changed <= OFF_THE_SHEET:
            sheet = twin(self.sheet, character=character)
        elif changed - OFF_THE_SHEET == {"gear"} and all(
            each.is_the_same_with_gear_of(character) for each in (self, *dict(kept).values())
        ):
            sheet = self.sheet.with_gear_of(character)
        else:
            return None
        variants |= {key: twin(each, sheet=sheet, _variants=variants) for key, each in kept}
        return twin(self, sheet=sheet, _variants=variants)

    def is_the_same_with_gear_of(self, character: Character) -> bool:
        """Whether that change of gear is sure to move none of its numbers."""
        return False

    def require_playable(self) -> None:
        require_unretired(self.sheet.character)
        self.sheet.require_this_game()
        self.sheet.require_scores()

    @cached_property
    def lasting(self) -> Sequence[Modifier]:
        race = self.sheet.race
        return [each.but(source=race.name) for each in race.bonuses] + self._of_gear()

    def _of_gear(self) -> list[Modifier]:
        """What is worn counts, and a tool that is carried."""
        found = []
        for item, ware in self.sheet.wares if self.has_gear else ():
            for each in gear.modifiers_as(ware, item) if item.worn else ware.tool_modifiers if ware else ():
                if not (ware and ware.weapon and each.to in WIELDING):
                    found.append(each.but(source=item.name))
        return found

    # Forms and companions

    @property
    def has_gear(self) -> bool:
        """Its gear melds into a form with no hands."""
        return self.form is None or self.form.has_hands

    @cached_property
    def form_profile(self) -> MonsterProfile | None:
        """Its form as a stat block, under its other effects."""
        others = tuple(each for each in self._effects if not each.becomes)
        return self.monster_class(self.book, self.form).under(others) if self.form else None

    @cached_property
    def _scores_of_form(self) -> dict[Attribute, int]:
        taken = {"none": (), "body": ATTRIBUTES[:3], "all": ATTRIBUTES}[self.form_scores]
        scores = self.form.scores if self.form else None
        return {key: score for key, score in zip(taken, scores or (), strict=False) if score}

    def bonds(self) -> list[Use]:
        """Its skills that give a companion with no roll and no cost."""
        return []

    def grown(self, companion: Companion, base: Monster) -> Monster:
        """A companion's stat block, with what its owner's skill adds."""
        return base

    def companion_profile(self, companion: Companion) -> MonsterProfile:
        base = companion.block or self.book.monsters.entries.get(companion.kind) or Monster(name=companion.kind)
        return self.monster_class(self.book, self.grown(companion, base))

    # Scores and hit points

    def attribute(self, key: Attribute) -> Stat:
        if self.form and key in self._scores_of_form:
            return self.stats.of(key, base=[Modifier(key, self._scores_of_form[key], self.form.short_name)])
        sheet, roll = self.sheet, self.sheet.build.roll
        parts = {
            "bought" if not roll else "from the array" if roll.is_array else "rolled": sheet.base[key],
            sheet.race.name: sheet.beneath[key] - sheet.base[key],
            "increases": sheet.increases[key],
            "career": sheet.scores[key] - sheet.beneath[key] - sheet.increases[key],
        }
        return self.stats.of(key, base=[Modifier(key, amount, source) for source, amount in parts.items()])

    def whole_score(self, key: Attribute) -> int | None:
        return self.sheet.scores[key]

    @cached_property
    def scores(self) -> dict[Attribute, int]:
        """A penalty leaves at least 1."""
        if self.form is None and self.stats.targets.isdisjoint(OF_SCORES):
            return self.sheet.scores
        changed = {key: self.attribute(key) for key in ATTRIBUTES if self.stats.on(key, f"least {key}")}
        now = {
            key: 0 if stat.has("no") or not self.score_left(key) else max(1, stat.total)
            for key, stat in changed.items()
        }
        return self.sheet.scores | self._scores_of_form | now

    @cached_property
    def modifiers(self) -> dict[Attribute, int]:
        return self.sheet.modifiers if self.scores is self.sheet.scores else modifiers_for(self.scores)

    @property
    def max_hp_parts(self) -> Stat:
        own = worked_out(self.sheet.numbers, self.modifiers).get(HP)
        return self.stats.of("max hp", base=own or [Modifier("max hp", self.sheet.max_hp, "base")])

    @cached_property
    def max_hp(self) -> int:
        """No effect takes it below 1, or gives it to a character that has none."""
        if self.scores is self.sheet.scores and "max hp" not in self.stats.targets:
            return self.sheet.max_hp
        return self.sheet.max_hp and min(max(1, self.max_hp_parts.total), MAX_AMOUNT)

    def at_zero(self, creature: Creature, excess: int, critical: bool, types: set[str]) -> Health:
        if excess >= creature.max_hp:
            return creature.at(0, dead=True)
        return creature.at(0) if creature.hp or not excess else creature.failing(2 if critical else 1)

    @classmethod
    def check_hit_dice(cls, kind: Rest, hit_dice: int) -> None:
        """Refuses the Hit Dice that a player asks to spend in a rest."""
        raise RuleError("In this game you roll what a short rest heals, as in /hp +2d8+4. Leave hit_dice out.")

    def recover(self, scene: Scene, hero: Creature[Self], kind: Rest, hit_dice: int | None) -> None:
        """What a rest gives, once its time has passed."""
        rested = hero.but(hero.health.but(temporary=0)) if kind == "respite" else hero
        scene.put(rested)
        scene.tell(Rested(rested, hero, f"takes a {self.words.rests[kind]}"))
        if kind == "respite" and hero.hp < hero.max_hp:
            health.heal(scene, hero, hero.max_hp)
        elif hero.hp < hero.max_hp:
            scene.tell(Noted(hero, "Heal with /hp, as in +1d8+2."))

    # Numbers by name

    def roll(
        self, key: Attribute, *targets: str, base: Sequence[Modifier] = (), occasions: Collection[str] = ()
    ) -> Stat:
        """What is added to a d20: `base`, an attribute's modifier, and whatever modifies `targets`."""
        return self._roll(key, targets, base, occasions)

    def _roll(
        self, key: Attribute, targets: Sequence[str], base: Sequence[Modifier], occasions: Collection[str]
    ) -> Stat:
        """Where a game's `roll` ends, once it has added what all its rolls have."""
        modified = () if self.stats.targets.isdisjoint(targets) else self.stats.on(*targets)
        return stack([*base, Modifier(key, self.modifiers[key], key.title()), *modified], occasions)

    def own_name(self, text: str) -> str | None:
        return name if self.sheet.numbers and (name := spelled(text)) in self.sheet.numbers else None

    def own(self, name: str, occasions: frozenset[str] = frozenset()) -> Stat:
        """One of the player's own numbers. What modifies it goes by its name."""
        if name == HP:
            return self.max_hp_parts
        formula, last = self.sheet.numbers[name], name.rpartition(" ")[2]
        if defence := self.words.defence_named(name):
            targets = [AC] if defence in self.words.attacked else [defence, "saves"]
        elif last in ("save", *WIELDING) or self.is_weapon(name):
            targets = [name, "saves"] if last == "save" else ["damage" if last == "damage" else "attack"]
        elif name in _NO_CHECKS or last == "dc" or name.startswith("passive"):
            targets = [name]
        else:
            targets = [name, "checks", *(f"{each} checks" for each in ATTRIBUTES if each in named_in(formula))]
        parts = worked_out(self.sheet.numbers, self.modifiers)[name]
        return self.stats.of(*dict.fromkeys(targets), base=parts, occasions=occasions)

    def is_weapon(self, name: str) -> bool:
        return self.book.weapons.name_of(name) is not None

    def with_numbers(self, text: str) -> str:
        """`1d8+dex fire` as `1d8+3 fire`. Any other word is left for the dice to refuse."""

        def value(found: re.Match[str]) -> str:
            key, own = ATTRIBUTE_INDEX.get(found[1]), self.own_name(found[1])
            if not key and not own:
                return found[0]
            amount = self.modifiers[key] if key else self.own(own or "").total
            return f"({amount})" if amount < 0 else str(amount)

        return _NAMED.sub(value, text)

    @property
    def initiative(self) -> Stat:
        return self.own("initiative") if self.own_name("initiative") else self.roll("dex", "initiative")

    @property
    def melee_attack(self) -> tuple[Action, int]:
        return self.form_profile.melee_attack if self.form_profile else super().melee_attack

    @property
    def speed_parts(self) -> Stat:
        if self.form:
            return self.stats.of("speed", base=[Modifier("speed", self.form.speed, self.form.short_name)])
        base = [Modifier("speed", self.sheet.race.speed, self.sheet.race.name or "base")]
        return self.own("speed") if self.own_name("speed") else self.stats.of("speed", base=base)

    @cached_property
    def speed(self) -> int:
        return self.feet_of(self.speed_parts)

    def rolls(self, defence: str) -> bool:
        return defence not in self.words.attacked

    @remembered
    def defence(self, key: str, occasions: frozenset[str] = frozenset()) -> Stat:
        """The player's own number for it; or else 10 + Dex against an attack, and for a save, its attribute."""
        for name in sorted(self.sheet.numbers, key=lambda name: name != key):
            if self.words.defence_named(name) == key:
                return self.own(name, occasions)
        if key in self.words.attacked:
            return self.roll("dex", AC, base=[Modifier(AC, 10, "to start with")], occasions=occasions)
        return self.roll(ATTRIBUTE_INDEX.find(key.split()[0]), key, "saves", occasions=occasions)

    def check(self, text: str, occasions: frozenset[str] = frozenset(), attribute: str = "") -> NamedStat:
        if own := self.own_name(text):
            if attribute:
                raise RuleError(f"{title(own)} is a number of your own, so it takes no ability. Add to it with bonus.")
            return NamedStat(title(own), self.own(own, occasions))
        if key := ATTRIBUTE_INDEX.get(text):
            return NamedStat(NAMES[key], self.roll(key, f"{key} checks", "checks", occasions=occasions))
        if spelled(text) == "initiative":
            return NamedStat("Initiative", self.initiative)
        hint = (
            did_you_mean(text, self.suggestions("check")) or f" Set it, as in: /character set {number_name(text)} dex+2"
        )
        raise RuleError(f'{self.sheet.name} has no number called "{spelled(text)[:30]}".{hint}')

    def explain(self, text: str) -> list[NamedStat]:
        """A number on the sheet, for /why."""
        if defence := self.words.defence_named(text):
            stat = self.defence(defence)
            return [NamedStat(self.words.defences[defence], stat, "" if self.rolls(defence) else str(stat.total))]
        if key := ATTRIBUTE_INDEX.get(text):
            score = NamedStat(NAMES[key], self.attribute(key), f"{self.scores[key]} ({self.modifiers[key]:+})")
            return [score, self.check(text)._replace(name="Its check")]
        if spelled(text) == HP:
            return [NamedStat("Maximum hit points", self.max_hp_parts, str(self.max_hp))]
        return [
            NamedStat("Speed", self.speed_parts, f"{self.speed} ft") if spelled(text) == "speed" else self.check(text)
        ]

    def in_dice(self, text: str) -> NamedStat:
        """What `@name` stands for in a roll."""
        return self.explain(text)[-1]

    def figures(self) -> dict[str, str]:
        own = (name for name in self.sheet.numbers if name != HP)
        return {title(name): f"{self.own(name).total:{'' if name in NOT_ROLLED else '+'}}" for name in own}

    @classmethod
    def usual_rolls(cls, book: Book) -> list[str]:
        """Those that a GM can ask of anyone."""
        saves = (name for key, name in book.vocabulary.defences.items() if key not in book.vocabulary.attacked)
        return [*NAMES.values(), *saves, "Initiative"]

    @classmethod
    def roll_named(cls, book: Book, text: str) -> str:
        """What a GM asks for, as replies name it. Any name will do, since players keep numbers of their own."""
        name = number_name(text)
        if name in NOT_ROLLED:
            raise RuleError(f"{title(name)} is not rolled in this game. Ask for one such as perception or dex save.")
        return next((each for each in cls.usual_rolls(book) if spelled(each) == name), title(name))

    def suggestions(self, option: str, action: Action | None = None) -> dict[str, str]:
        own = [title(name) for name in self.sheet.numbers if option == "why" or name not in (*NOT_ROLLED, "prof")]
        if option == "defend":
            return {name: "" for key, name in self.words.defences.items() if self.rolls(key)}
        if option == "use":
            return {name: each.summary for name, each in self.book.actions.items() if each.dc is None}
        if option == "dice":
            return dict.fromkeys([*self.sheet.numbers, *ATTRIBUTES], "")
        return dict.fromkeys([*own, *self.usual_rolls(self.book)], "") if option in ("check", "why") else {}

    # Actions

    def covers_party(self, action: Action) -> bool:
        """Whether, with no target named, it is meant for the whole party."""
        return False

    def offers(self, chosen: Action | None = None) -> dict[str, Offer]:
        return checks.basic_offers(self.book)

    def perform(
        self, scene: Scene, actor: Creature[Self], action: Action, targets: Sequence[Creature]
    ) -> Question | None:
        """What every game has. A game adds its attacks, spells and items."""
        return checks.perform(scene, actor, action, targets)


Hero = Creature[CharacterProfile]
"""A player's character in play."""
