"""A character of this game in play: it rolls the player's own numbers, and the usual skills."""

from collections.abc import Sequence
from typing import Self

from rules.character.numbers import number_name, spelled, title
from rules.content.abilities import Ability
from rules.content.book import Book
from rules.content.outcomes import DamageSpec
from rules.engine import effects
from rules.engine.actions import EDGES, Action, Offer, Question, Toggle
from rules.engine.character import CharacterProfile
from rules.engine.creature import Creature
from rules.engine.events import Attacked, Noted
from rules.engine.profile import NamedStat, remembered
from rules.engine.run import run
from rules.engine.scene import Scene
from rules.engine.use import Critical, Use
from rules.errors import RuleError
from rules.names import did_you_mean
from rules.scores.attributes import ATTRIBUTE_INDEX, Attribute


def damage_macro(attack: str) -> str:
    """The name of the macro that holds an attack's damage."""
    return f"{spelled(attack).removesuffix(' attack')} damage"


class FreeformCharacter(CharacterProfile):
    def check(self, text: str, occasions: frozenset[str] = frozenset(), attribute: str = "") -> NamedStat:
        """A skill that the player has not set rolls its attribute."""
        skill = self.book.skills.get(text)
        if self.own_name(text) or not (skill and skill.row and skill.row.key_ability):
            return super().check(text, occasions, attribute)
        key = ATTRIBUTE_INDEX.find(attribute) if attribute else skill.row.key_ability
        return NamedStat(skill.name, self.roll(key, skill.name.lower(), f"{key} checks", "checks", occasions=occasions))

    @classmethod
    def usual_rolls(cls, book: Book) -> list[str]:
        return list(dict.fromkeys(["Perception", *book.skills.ordinary, *super().usual_rolls(book)]))

    def is_weapon(self, name: str) -> bool:
        return super().is_weapon(name) or name.rpartition(" ")[2] in self.words.weapons

    def attack_names(self) -> list[str]:
        return [title(name) for name in self.sheet.numbers if name.endswith("attack") or self.is_weapon(name)]

    def suggestions(self, option: str, action: Action | None = None) -> dict[str, str]:
        if option == "weapon":
            return dict.fromkeys([*self.attack_names(), *self.book.weapons.offered()], "")
        return super().suggestions(option, action)

    @remembered
    def offers(self, chosen: Action | None = None) -> dict[str, Offer]:
        attacks = {
            f"n:{n}": Offer(Action(kind="attack", name=n), f"🗡️ {n}", "to hit", "Attack") for n in self.attack_names()
        }
        return attacks | super().offers()

    def toggles(self, action: Action) -> dict[str, Toggle]:
        return EDGES if action.kind == "attack" else {}

    def _attack_with(self, text: str) -> tuple[NamedStat, str]:
        """With its damage, which only a pack's weapon has."""
        text = text or next(iter(self.attack_names()), "")
        weapon = self.book.weapons.get(text)
        key: Attribute = (
            "dex" if (weapon.hands == "ranged" if weapon else text.lower().endswith(("bow", "sling"))) else "str"
        )
        damage = (
            f"{weapon.damage}{self.modifiers[key]:+} {min(weapon.damage_types)}" if weapon and weapon.damage else ""
        )
        is_weapon = self.is_weapon(spelled(text))
        if own := self.own_name(f"{text} attack") or self.own_name(text) or (is_weapon and self.own_name("attack")):
            return NamedStat(title(own), self.own(own)), damage
        if text and not is_weapon:
            hint = (
                did_you_mean(text, self.attack_names()) or f" Set one, as in: /character set {number_name(text)} str+2"
            )
            raise RuleError(f'{self.sheet.name} has no attack called "{text[:30]}".{hint}')
        return NamedStat(weapon.name if weapon else title(spelled(text)) or "Attack", self.roll(key, "attack")), damage

    def perform(
        self, scene: Scene, actor: Creature[Self], action: Action, targets: Sequence[Creature]
    ) -> Question | None:
        """An attack is one roll at each target's AC. Its damage is typed, or else saved as a macro."""
        if action.kind != "attack":
            return super().perform(scene, actor, action, targets)
        if action.grip or action.options:
            raise RuleError("In this game an attack has no grip or options. Use bonus and damage.")
        effects.require_able(actor, "attacks")
        number, usual = self._attack_with(action.name)
        macro = damage_macro(number.name)
        saved = next((self.with_numbers(text) for name, text in scene.macros.items() if spelled(name) == macro), "")
        typed = action.damage or saved or usual
        damage: tuple[DamageSpec, ...] = (self.words.damage_against(typed, "ac"),) if typed else ()
        use = Use(number.name, Ability(against="ac").but(damage=damage), attack=number.stat)
        use.critical, use.damage_bonus = Critical(multiplier=1, confirmed=False), self.stats.of("damage")
        use.weapon = self.words.as_a_weapon(damage)
        if targets:
            scene.tell(Attacked(actor, tuple(targets)))
        hits = [run(scene, actor, use, each, action.roll_options) for each in [[one] for one in targets] or [[]]]
        if targets and any(hits) and not damage:
            hint = f'Deal its damage with /hp -1d8+str and a target. To have it rolled, /macro save it as "{macro}".'
            scene.tell(Noted(actor, hint))
        effects.trigger(scene, actor, "attack")
        return None
