"""A character of this game in play: its numbers, with its weapons, spells, powers and items."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Self

from propcache.api import cached_property

from rules.character.numbers import spelled
from rules.content.book import Book
from rules.content.modifiers import Modifier
from rules.content.skills import HIT_DICE
from rules.content.vocabulary import Rest
from rules.engine import budget, checks, effects, health
from rules.engine.actions import Action, Offer, Question, Toggle
from rules.engine.creature import Creature
from rules.engine.events import Happened, Noted, Rested
from rules.engine.outcomes import HitOutcome
from rules.engine.profile import NamedStat, UsePool, remembered
from rules.engine.scene import Scene
from rules.engine.stats import NOTHING, Stat
from rules.engine.use import Use
from rules.errors import RuleError
from rules.games.swords_and_magic import attacks, items, menus, powers, spells
from rules.games.swords_and_magic.attack_plan import sneak_dice
from rules.games.swords_and_magic.numbers import SwordsNumbers, held_form, require_held
from rules.games.swords_and_magic.skill_text import what_it_does
from rules.games.swords_and_magic.weapons import Attack, at_hand, attack_with, best_weapon, find_weapon
from rules.names import count
from rules.scores.attributes import ATTRIBUTE_INDEX, NAMES

_ENDURANCE = "Relentless Endurance"


def _explained(attack: Attack) -> list[NamedStat]:
    damage = [NamedStat(f"{attack.name} damage", attack.damage_bonus, attack.damage)] if attack.dice else []
    return [NamedStat(f"{attack.name} to hit", attack.bonus, attack.bonuses), *damage]


class SwordsCharacter(SwordsNumbers):
    def perform(
        self, scene: Scene, actor: Creature[Self], action: Action, targets: Sequence[Creature]
    ) -> Question | None:
        if action.kind in ("attack", "item"):
            return (attacks.attack if action.kind == "attack" else items.use_item)(scene, actor, action, targets)
        if action.kind == "use" and not checks.basic_named(self, action.name):
            skill = held_form(self.sheet, action.name)
            action = action.but(kind="cast" if skill.spell else "check")
        if action.kind == "cast" and (skill := spells.find_spell(self, action.name)).spell:
            return spells.cast(scene, actor, skill, action, targets)
        named = self.book.skills.get(action.name) if action.kind in ("cast", "check") else None
        if (
            named
            and named.kind not in ("ability", "ordinary", "weapon", "spell")
            and not self.words.defence_named(action.name)
        ):
            return powers.use_power(scene, actor, held_form(self.sheet, action.name), action, targets)
        return super().perform(scene, actor, action, targets)

    @property
    def melee_attack(self) -> tuple[Action, int]:
        if self.form_profile:
            return super().melee_attack
        ready = (best_weapon(self), *(attack_with(self, arm) for arm in at_hand(self)))
        attack = next(each for each in ready if "melee" in each.occasions)
        return Action(kind="attack", name=attack.name), attack.reach[1]

    @cached_property
    def pools(self) -> Mapping[str, UsePool]:
        return {_ENDURANCE: UsePool(1)} if self.stats.can("endure") else {}

    def endures(self, scene: Scene, creature: Creature, damage: int, outcome: HitOutcome) -> bool:
        """A half-orc does so once between respites, unless the damage kills outright."""
        if _ENDURANCE not in self.pools or not budget.left(scene, creature, _ENDURANCE):
            return False
        if damage - scene.now(creature).health.temporary - creature.hp >= creature.max_hp and not outcome.never_kills:
            return False
        budget.spend(scene, creature, _ENDURANCE)
        scene.tell(Happened(creature, f"stays up, by {_ENDURANCE}"))
        return True

    @remembered
    def offers(self, chosen: Action | None = None) -> dict[str, Offer]:
        return menus.offers(self, chosen if chosen and chosen.tier else None) | super().offers()

    def toggles(self, action: Action) -> dict[str, Toggle]:
        return menus.toggles(self, action)

    def suggestions(self, option: str, action: Action | None = None) -> dict[str, str]:
        own = dict.fromkeys(map(str.title, self.sheet.numbers), "") if option in ("check", "why", "dice") else {}
        if option == "use":
            return menus.suggestions(self, option, action) | super().suggestions(option)
        return super().suggestions(option) if option == "defend" else own | menus.suggestions(self, option, action)

    def covers_party(self, action: Action) -> bool:
        skill = self.book.skills.get(action.name)
        return bool(skill and self.sheet.score(skill.name) and (power := powers.power_of(self, skill)) and power.allies)

    def bonds(self) -> list[Use]:
        held = (each for each in self.sheet.skills.values() if each.skill.name in self.book.powers)
        uses = (Use(skill.name, self.book.powers[skill.name].at(score, 1), score) for skill, score in held)
        return [each for each in uses if each.ability.summons_stay]

    @classmethod
    def check_hit_dice(cls, kind: Rest, hit_dice: int) -> None:
        if kind == "respite":
            raise RuleError("Hit Dice are spent in a pause, and come back in a respite. Leave hit_dice out.")
        if hit_dice < 0:
            raise RuleError("The Hit Dice to spend are 0 or more.")

    def recover(self, scene: Scene, hero: Creature[Self], kind: Rest, hit_dice: int | None) -> None:
        """A pause spends a Hit Die to heal. A respite brings half of them back, and heals nothing."""
        if kind == "pause":
            scene.tell(Rested(hero, hero, "pauses for an hour"))
            return health.spend_hit_dice(scene, hero, 1 if hit_dice is None else hit_dice, 8) if hero.max_hp else None
        spent = max(0, self.hit_dice - hero.hit_dice_left - max(1, self.hit_dice // 2))
        scene.put(rested := hero.but(hero.health.but(hit_dice_spent=spent, temporary=0)))
        back = rested.hit_dice_left - hero.hit_dice_left
        scene.tell(
            Rested(rested, hero, "takes a respite" + f" and regains {count(back, 'Hit Die', HIT_DICE)}" * bool(back))
        )
        effects.mend(scene, hero, 1)
        items.recharge(scene, hero)
        return scene.tell(Noted(hero, "To heal, spend Hit Dice in a pause.")) if hero.hp < hero.max_hp else None

    @remembered
    def figures(self) -> dict[str, str]:
        defences = {name: f"{self.defence(key).total:+}" for key, name in self.words.defences.items() if key != "touch"}
        return defences | {"Speed": f"{self.speed} ft"}

    def explain(self, text: str) -> list[NamedStat]:
        name, defence = spelled(text), self.words.defence_named(text)
        if defence in self.words.attacked:
            caps = [each.source for each in self.stats.on("dex bonus") if each.amount < self.modifiers["dex"]]
            return [super().explain(text)[0]._replace(note=f"{caps[0]} caps the Dex bonus." if caps else "")]
        if defence or self.own_name(text) or ATTRIBUTE_INDEX.get(text) or name in ("hp", "speed"):
            return super().explain(text)
        if name == "initiative":
            return [NamedStat("Initiative", self.initiative)]
        if name == "passive perception":
            stat = self.check("Perception").stat
            whole = Stat((Modifier("", 10, "to start with"), *stat.parts), stat.outdone, stat.possible)
            return [NamedStat("Passive Perception", whole, str(whole.total))]
        if name in ("attack", "attacks", "to hit", "damage"):
            return _explained(best_weapon(self))
        with suppress(RuleError):
            return _explained(attack_with(self, find_weapon(self, text)))
        if (skill := held_form(self.sheet, text)).kind == "ordinary":
            return [self.check(text)]
        require_held(self.sheet, skill)
        if skill.spell:
            stat = self.stats.of("casting", base=spells.casting_skill(self, skill).parts)
            attack = [NamedStat("Magic attack", spells.magic_attack(self, skill))] if skill.spell.against else []
            return [NamedStat(f"{skill.name} casting skill", stat, str(stat.total)), *attack]
        score = self.sheet.score(skill.name)
        return [
            NamedStat(
                skill.at(score),
                NOTHING,
                note=what_it_does(self, skill, score) or (skill.row.summary if skill.row else ""),
            )
        ]

    def in_dice(self, text: str) -> NamedStat:
        """A skill that is not rolled stands for its score, and Sneak Attack for its dice."""
        if self.own_name(text) or self.words.defence_named(text):
            return super().in_dice(text)
        skill = held_form(self.sheet, text)
        if skill.weapon:
            return NamedStat(skill.weapon.name, attack_with(self, find_weapon(self, skill.weapon.name)).bonus)
        if skill.kind == "ordinary":
            return self.check(text)
        dice = sneak_dice(self)
        score = dice if dice and dice.source == skill.name else Modifier("", self.sheet.score(skill.name))
        return NamedStat(skill.name, NOTHING.plus(score))

    @classmethod
    def usual_rolls(cls, book: Book) -> list[str]:
        defences = (name for key, name in book.vocabulary.defences.items() if key != "touch")
        return ["Perception", *defences, *NAMES.values(), *book.skills.ordinary]

    @classmethod
    def roll_named(cls, book: Book, text: str) -> str:
        if defence := book.vocabulary.defence_named(text):
            return book.vocabulary.defences[defence]
        if (skill := book.skills.find(text)).kind not in ("ability", "ordinary"):
            raise RuleError(
                f"{skill.name} is not something that anyone can roll. Ask for one such as perception or will."
            )
        return skill.name
