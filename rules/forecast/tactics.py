"""What each combatant does with its turn: it heals a friend who is down, or else does what is worth most."""

from collections.abc import Iterable, Sequence
from operator import attrgetter

from rules.content.abilities import Ability
from rules.content.outcomes import OutcomeSpec
from rules.engine import budget, forms, health
from rules.engine.actions import Action, Offer
from rules.engine.creature import Creature
from rules.engine.monster import MonsterProfile
from rules.engine.scene import Scene
from rules.forecast.worth import AREA_CATCHES, aimed, do, worth

_TRIES, _FEW_TRIES = 16, 4
"""How often an action is tried: one of a creature's favourites, and any other."""
_FAVOURITES, _MOST_TOGGLES = 4, 8
_HIT_POINTS = attrgetter("hp")


def _takes(creature: Creature, offer: Offer) -> str:
    monster = creature.profile.monster
    ability = (monster and monster.abilities.get(offer.action.name)) or offer.ability
    return ability.takes if ability else "action"


def _heals(offer: Offer) -> bool:
    return offer.aim == "friends" and bool(offer.ability and (offer.ability.hit_dice or offer.ability.heals))


def _is_applied(offer: Offer) -> bool:
    """A roll whose outcome is all for the table is not."""
    ability = offer.ability or Ability()
    return any(getattr(ability, key) for key in (*OutcomeSpec.model_fields, "series", "rider", "choices"))


def _is_played(creature: Creature, offer: Offer) -> bool:
    """Of items, only those that heal: the rest are the players' to spend. Nor does it take new companions."""
    is_spared = (offer.action.kind == "item" and not _heals(offer)) or (offer.ability and offer.ability.summons_stay)
    goes_off = offer.ability and offer.ability.when and offer.ability.takes != "bonus"
    book, name = creature.profile.book, offer.action.name
    return not (is_spared or goes_off or name in book.actions or name.lower() in book.attack_options)


def _by_worth(start: Scene, actor: Creature, offers: list[Offer], foes: Sequence[Creature], tries: int) -> list[Offer]:
    """The best first, without those that are worth nothing."""
    rated = [(worth(start, actor, offer, foes, tries), offer) for offer in offers]
    return [offer for value, offer in sorted(rated, key=lambda each: -each[0]) if value > 0]


class Tactics:
    """For one fight. What it finds out about a creature's actions is kept for all the trials."""

    def __init__(self, start: Scene, tries: int = _TRIES) -> None:
        self._start, self._tries = start, tries
        self._offers: dict[object, dict[str, list[Offer]]] = {}
        self._tuned: dict[object, tuple[list[Offer], list[Offer]]] = {}
        self._ranked: dict[object, list[Offer]] = {}
        self._legends = [c.id for c in start.combatants() if c.profile.monster and c.profile.monster.legendary]

    def _kind(self, creature: Creature) -> object:
        """Monsters of one kind and side share what is found out."""
        monster, form = creature.profile.monster, creature.profile.form
        return (monster.name, monster.hp, creature.side) if monster else (creature.id, form and form.name)

    def _of(self, creature: Creature) -> dict[str, list[Offer]]:
        """Its offers by what they take of a turn, and under `cures`, those that heal."""
        if (found := self._offers.get(key := self._kind(creature))) is None:
            found = self._offers[key] = {}
            for offer in forms.offers(creature, creature.profile.offers()).values():
                if _is_played(creature, offer):
                    found.setdefault("cures" if _heals(offer) else _takes(creature, offer), []).append(offer)
        return found

    def unplayed(self, creature: Creature) -> Iterable[str]:
        """What it has and never uses: what the bot does not apply, its reactions, and items that do not heal."""
        offers = creature.profile.offers().values()
        if isinstance(profile := creature.profile, MonsterProfile):
            uses = {name: profile.use_of(Action(kind="strike", name=name)) for name in profile.monster.abilities}
            offered = {each.action.name for each in offers if _is_applied(each)}
            by_hand = (name for name, use in uses.items() if use.ability.by_hand and name not in offered)
            unapplied = [name for name in by_hand if not profile.monster.abilities[name].modifiers]
            return [name for name, use in uses.items() if name in unapplied or use.ability.takes == "reaction"]
        spared = (each for each in offers if each.action.kind == "item" and not _heals(each))
        return [each.action.name for each in (*spared, *self._of(creature).get("reaction", ()))]

    def _tune(self, start: Scene, actor: Creature, offer: Offer, foe: Creature, with_ally: bool) -> list[Offer]:
        """It as it is, and with each toggle that adds to its worth."""
        toggles, needs = actor.profile.toggles(offer.action), ("nothing", "an ally" if with_ally else "")
        usable = [key for key, each in toggles.items() if each.needs in needs] if offer.aim == "foes" else []
        tiers = [key for key in usable if key.startswith("t:")]
        usable = [key for key in usable if key not in tiers[1:-1]][:_MOST_TOGGLES]
        found, chosen = [offer], list[str]()
        best = worth(start, actor, offer, [foe], self._tries) if usable else 0
        for key in usable:
            varied = offer._replace(action=offer.action.toggled([*chosen, key]))
            if (more := worth(start, actor, varied, [foe], self._tries)) > best:
                found, best, chosen = [varied, *found], more, [*chosen, key]
        return found

    def best_first(
        self, scene: Scene, actor: Creature, foes: Sequence[Creature], with_ally: bool, takes: str
    ) -> list[Offer]:
        """Those that take so much of a turn, and are worth something against these foes."""
        offers = self._of(actor).get(takes, [])
        if not offers or (takes == "action" and not offers[1:] and not actor.is_character):
            return offers
        key, first = (self._kind(actor), takes, with_ally), foes[0].profile.monster
        situation = (key, first and first.name, min(len(foes), AREA_CATCHES))
        if situation not in self._ranked:
            caught = foes[:AREA_CATCHES]
            start = self._start if all(each.id in self._start.places for each in (actor, *caught)) else scene
            if key not in self._tuned:
                # A rough look at all of them, and then a closer one at the few that will mostly be used.
                rough = _by_worth(start, actor, offers, caught, _FEW_TRIES) if offers[1:] else offers
                toughest, best = max(caught, key=attrgetter("max_hp")), rough[:_FAVOURITES]
                tuned = [each for offer in best for each in self._tune(start, actor, offer, toughest, with_ally)]
                self._tuned[key] = (
                    tuned,
                    [*rough[_FAVOURITES:], *(o for o in offers if not o.ability and o not in rough)],
                )
            tuned, others = self._tuned[key]
            self._ranked[situation] = _by_worth(start, actor, tuned, caught, self._tries) + others
        return self._ranked[situation]

    def choices(
        self, scene: Scene, actor: Creature, friends: list[Creature], foes: list[Creature], takes: str = "action"
    ) -> Iterable[tuple[Offer, Sequence[Creature]]]:
        """What it would do and to whom, the best first. What is in force already is not done again."""
        ranked = self.best_first(scene, actor, foes, len(friends) > 1, takes)
        is_keeping_up = actor.effects and any(each.sustained for each in actor.effects)
        for offer in ranked:
            if (ability := offer.ability) is None:
                yield offer, aimed(offer, foes, friends)
                continue
            name, monster = offer.action.name, actor.profile.monster
            targets = aimed(offer, foes, [actor, *(each for each in friends if each.id != actor.id)])
            bearers = (each for each in targets or [actor] if each.effects)
            is_in_force = not ability.damage and any(name in (e.stem, e.kept_by) for c in bearers for e in c.effects)
            would_end = (
                is_keeping_up
                and (ability.concentration or ability.song)
                and not (ability.repeats and actor.effect(name))
            )
            is_spent = monster and budget.lacking(scene, actor, name, monster.abilities.get(name, ability))
            if not (is_in_force or would_end or is_spent):
                yield offer, targets

    def _do_best(
        self, scene: Scene, actor: Creature, friends: list[Creature], foes: list[Creature], takes: str
    ) -> None:
        if takes != "action":
            actor, foes = scene.now(actor), [now for each in foes if (now := scene.now(each)).hp]
        for offer, targets in self.choices(scene, actor, friends, foes, takes) if foes and actor.hp else ():
            if do(scene, scene.now(actor), offer.action, targets):
                return

    def in_order(self, scene: Scene, actor: Creature, foes: list[Creature]) -> list[Creature]:
        """The party goes for the weakest, and its foes for anyone."""
        if not actor.is_foe:
            return sorted(foes, key=_HIT_POINTS)
        first = scene.rng.randrange(len(foes))
        return foes[first:] + foes[:first]

    def take_turn(self, scene: Scene, actor: Creature, party: list[Creature], foes: list[Creature]) -> None:
        """`party` and `foes` are those who are up."""
        if actor.state != "up":
            if actor.is_character and actor.state == "dying" and actor.id not in scene.require_fight().saved:
                health.death_save(scene, actor)
            return
        friends, enemies = (foes, party) if actor.is_foe else (party, foes)
        offers, enemies = self._of(actor), self.in_order(scene, actor, enemies)
        healed_with = self._heal(scene, actor, offers["cures"]) if "cures" in offers else ""
        for takes in ("nothing", "bonus", "action"):
            if takes in offers and takes != healed_with:
                self._do_best(scene, scene.now(actor), friends, enemies, takes)
        for key in self._legends:
            if (legend := scene.creatures[key]).side != actor.side and budget.left(scene, legend, "legendary"):
                self._do_best(scene, legend, enemies, self.in_order(scene, legend, friends), "legendary")

    def _heal(self, scene: Scene, healer: Creature, cures: list[Offer]) -> str:
        """The dying first. Returns what that took of its turn."""
        down = [
            each for each in scene.combatants(healer.side) if each.is_character and each.state in ("dying", "stable")
        ]
        for patient in sorted(down, key=attrgetter("state"))[:1]:
            for cure in cures:
                if (patient.hit_dice_left or (cure.ability and cure.ability.heals)) and do(
                    scene, healer, cure.action, [patient]
                ):
                    return _takes(healer, cure)
        return ""
