"""The moves that a creature can choose among: what the engine offers it, sorted by what their data says they do."""

from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import dataclass, replace
from typing import Literal

from propcache.api import cached_property

from rules.content.abilities import Ability, Cost
from rules.content.book import Book
from rules.content.monsters import MonsterAbility
from rules.content.outcomes import OutcomeSpec
from rules.engine import budget, forms, holds
from rules.engine.actions import Action, Aim, Offer
from rules.engine.creature import Creature
from rules.engine.scene import Scene
from rules.engine.targets import situations
from rules.forecast.effect_worth import matters
from rules.forecast.playing import answers_to

AREA_CATCHES = 3
Purpose = Literal["harm", "hinder", "strengthen", "heal", "cleanse", "refill"]
FIGHTING = ("harm", "hinder", "strengthen")
"""The purposes of moves that are chosen by trying them. The others wait for a need."""
_MOST_CHOICES = 3
_HARMS = ("damage", "kills", "kills_up_to_hd", "series", "casts")
_HEALS = ("heals", "hit_dice", "shares", "revives", "stabilizes")
_A_WEAPON = Ability(against="ac", series=("attack",))
_ALWAYS_MET = ("melee", "weapons", "bludgeoning", "piercing", "slashing")


@dataclass(eq=False)
class Move:
    """An offer with its choice made, and perhaps with toggles."""

    action: Action
    ability: Ability
    aim: Aim
    takes: Cost
    purpose: Purpose
    spell: str = ""
    """The name of its spell, if that can be aimed again while it lasts."""
    after: Action | None = None
    """If this is such an aiming: the action that cast the spell."""

    @property
    def again(self) -> bool:
        return self.after is not None

    @cached_property
    def has_a_circumstance(self) -> bool:
        """Whether it suits only some targets."""
        own = self.ability
        if isinstance(own, MonsterAbility) and (own.needs_room or own.not_while):
            return True
        return bool(own.affects or own.target_must_be or own.only_for or own.up_to) or own.hp_at_most is not None

    def suits(self, scene: Scene, actor: Creature, target: Creature) -> bool:
        own, profile = self.ability, target.profile
        return not (
            (own.others_only and target.id == actor.id)
            or (own.affects and profile.types.isdisjoint(own.affects))
            or (own.target_must_be and profile.conditions.keys().isdisjoint(own.target_must_be))
            or target.is_larger_than(own.up_to)
            or (own.hp_at_most is not None and target.hp > own.hp_at_most and not own.on_miss)
            or (own.only_for and own.only_for not in situations(scene, actor, target))
            or (isinstance(own, MonsterAbility) and holds.obstacle(scene, actor, self.action.name, own, [target]))
        )

    @cached_property
    def most_targets(self) -> int:
        """A zone that lingers catches one a round."""
        own = self.ability
        if own.series or own.shots or (self.again and self.takes == "nothing"):
            return 1
        return 100 if own.allies and own.area else AREA_CATCHES if own.area else max(1, own.targets)

    def aimed(self, able: Sequence[Creature]) -> Sequence[Creature]:
        """The first of those. A character's attacks go on to the next foe when one drops."""
        if self.ability.series and self.action.kind != "strike":
            return able
        return able[: self.most_targets]

    @cached_property
    def is_on_itself(self) -> bool:
        return self.aim == "nobody" and not self.ability.allies

    def named(self, targets: Sequence[Creature]) -> Sequence[Creature]:
        """As the engine takes them: one who uses something on itself names nobody."""
        return () if self.is_on_itself else targets


def _outcomes(ability: Ability) -> Iterator[OutcomeSpec]:
    yield from filter(None, (ability, ability.on_miss, ability.partial, ability.crushing))
    for part in filter(None, (ability.rider, ability.opens_with)):
        yield from _outcomes(part)


def purpose_of(book: Book, ability: Ability, aim: Aim) -> Purpose | None:
    """None if it changes nothing in a fight that has no map."""
    outcomes = list(_outcomes(ability))
    lasting = [each for outcome in outcomes for each in (*outcome.effects, *outcome.one_of) if matters(book, each)]
    if aim == "foes":
        if any(getattr(each, key, None) for each in outcomes for key in _HARMS) or any(e.marks for e in lasting):
            return "harm"
        if lasting:
            return "hinder"
    elif any(getattr(ability, key) for key in _HEALS):
        return "heal"
    if lasting or ability.summons or ability.summons_stay or ability.temporary_hp or "action" in ability.restores:
        return "strengthen"
    if ability.ends or ability.dispels is not None or ability.eases or ability.mends:
        return "cleanse"
    return "refill" if ability.restores.keys() - {"dash"} else None


def _versions(scene: Scene, actor: Creature, offer: Offer, threats: Set[str]) -> Iterator[Offer]:
    """One for each choice. Those that are named after a threat come first, as `fire` is among resistances."""
    action, ability = offer.action, offer.ability
    if ability is None or action.choices or not (ability.choices or ability.creatures or ability.casts):
        yield offer
    elif ability.choices:
        yield from [offer] * (not ability.costs)
        for name in sorted(ability.choices, key=lambda name: name not in threats):
            yield Offer.of(
                action.but(choices=(name,)), "", "", "", _with_choice(scene.book.spells.get(action.name), ability, name)
            )
    else:
        for name in (names := answers_to(scene, actor, action)) or [ability.casts]:
            spell = scene.book.spells.get(name) if ability.casts else None
            does = spell.at(spell.tier, spell.tier).but(repeats=None) if spell else ability
            yield Offer.of(action.but(choices=(name,)) if names else action, "", "", "", does)


def _with_choice(spell: Ability | None, offered: Ability, name: str) -> Ability:
    """A spell is offered with its first choice made, which is taken back."""
    first, chosen = next(iter(offered.choices.values())), offered.choices[name]
    plain = {key: getattr(spell, key) for key in first.model_fields_set} if spell else {}
    return offered.but(**plain | {key: getattr(chosen, key) for key in chosen.model_fields_set})


def _waits_for_the_table(actor: Creature, offer: Offer) -> bool:
    """Only a GM can say when it is used, as with a weakness to sunlight; or it is a companion found between fights."""
    name, block, ability = offer.action.name, actor.profile.monster or actor.profile.form, offer.ability or Ability()
    own = (block and block.abilities.get(name)) or ability
    is_free = not budget.pool_of(name, own) and offer.action.kind != "cast"
    if own.takes == "nothing" and offer.action.kind == "strike" and block:
        is_a_step = any(name in each.series for each in block.abilities.values())
        return is_a_step or (is_free and offer.aim == "foes" and actor.profile.words.counts_actions)
    return own.takes == "reaction" or "no reaction" in own.after or bool(own.summons_stay and is_free)


def _spell_in(book: Book, name: str) -> str:
    """An item's name holds that of its spell."""
    return max((each for each in book.spells if each in name), key=len, default="")


def _moves(book: Book, actor: Creature, offer: Offer) -> Iterator[Move]:
    """It as it is, and the other ways to use it: for what it ends, again while it lasts, and on the undead."""
    action, ability, block = offer.action, offer.ability or _A_WEAPON, actor.profile.monster or actor.profile.form
    own = block.abilities.get(action.name) if block and action.kind == "strike" else None
    if own and block:
        needs = [step.target_must_be if (step := block.abilities.get(name)) else () for name in own.series]
        of_every_step = needs[0] if needs and all(needs) else ()
        ability = ability.but(takes=own.takes, target_must_be=own.target_must_be or of_every_step)
    if purpose := purpose_of(book, ability, offer.aim):
        spell = _spell_in(book, own.casts if own else action.name) if ability.repeats else ""
        move = Move(action, ability, offer.aim, ability.takes, purpose, spell)
        if not (ability.delayed and purpose == "heal"):
            yield move
        if ability.ends and ability.harmless and purpose != "cleanse":
            yield replace(move, purpose="cleanse")
        if spell and ability.repeats:
            aiming = action.but(kind="cast", name=spell) if action.kind == "item" else action
            yield replace(move, action=aiming, takes=ability.repeats, after=action)
    if ability.undead and ability.undead.damage:
        yield Move(action, ability.undead.but(affects=("undead",)), "foes", ability.takes, "harm")


def _offers(creature: Creature) -> Iterable[Offer]:
    """Without what goes off by itself or is a toggle. Of what anyone can do, only first aid."""
    for offer in forms.offers(creature, creature.profile.offers()).values():
        action, block = offer.action, creature.profile.monster or creature.profile.form
        is_a_maneuver = action.kind == "strike" and action.name and block and action.name not in block.abilities
        if not (action.kind == "basic" or is_a_maneuver or (offer.ability and offer.ability.when)):
            yield offer


def moves_of(scene: Scene, creature: Creature, threats: Set[str]) -> list[Move]:
    """Its reactions are not among them: the engine offers those as rolls are made."""
    found: list[Move] = []
    for offer in _offers(creature):
        if not _waits_for_the_table(creature, offer):
            every = [
                m for each in _versions(scene, creature, offer, threats) for m in _moves(scene.book, creature, each)
            ]
            tried = list(dict.fromkeys(each.action.choices for each in every if each.purpose in FIGHTING))
            found += [each for each in every if each.action.choices not in tried[_MOST_CHOICES:]]
    return found


def left_out(creature: Creature, moves: Iterable[Move]) -> list[str]:
    """What it has and never uses. Spells for outside a fight, and a character's like features, are too many to name."""
    played = {each.action.name for each in moves} | creature.profile.answers.keys()
    offered = {each.action.name: each for each in _offers(creature) if each.action.name not in played}
    cued = [name for name, each in offered.items() if _waits_for_the_table(creature, each)]
    if not (block := creature.profile.monster):
        return [name for name, each in offered.items() if name in cued or each.action.kind == "item"]
    played |= {step for each in block.abilities.values() for step in each.series}
    own = {name: each for name, each in block.abilities.items() if not (name in played or each.modifiers or each.when)}
    return [
        name for name, each in own.items() if name in cued or ((name in offered or each.by_hand) and not each.casts)
    ]


def threats_of(creatures: Iterable[Creature]) -> frozenset[str]:
    """The words for what they are and do, as modifiers name them: `undead`, `fire`, `frightened`, `spells`."""
    found = set(_ALWAYS_MET)
    for creature in creatures:
        found |= {*creature.profile.types, creature.occasion}
        for own in (each.ability for each in creature.profile.offers().values() if each.ability):
            for ability in filter(None, (own, own.rider)):
                found |= {each.type for each in ability.damage} | set((ability.made or "").split())
                found |= {name.lower() for each in ability.effects for name in (each.name, *each.includes)}
        if block := creature.profile.monster:
            found |= {word for e in block.abilities.values() for word in (*e.descriptors, "spells" * bool(e.casts))}
    return frozenset(found - {""})
