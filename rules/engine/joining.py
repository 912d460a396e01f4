"""Coming into a fight and leaving it: characters, monsters, the hidden, and what a spell or a power brings."""

import secrets
from collections.abc import Iterable, Sequence

from rules.character.effect import Effect
from rules.character.model import Health
from rules.content import formulas
from rules.content.abilities import Ability
from rules.content.creatures import creature_named
from rules.content.modifiers import Modifier
from rules.content.monsters import Monster
from rules.engine.creature import Creature
from rules.engine.events import Happened, Joined
from rules.engine.fight import MAX_COMBATANTS, MONSTER_ID, Combatant, Fight, Side
from rules.engine.rolls import roll_check
from rules.engine.scene import Scene
from rules.errors import RuleError
from rules.names import count, fold

MAX_INITIATIVE = 99


def require_room(scene: Scene, more: int, kept: int = 0) -> None:
    """`kept` are places for characters who have yet to join."""
    room = MAX_COMBATANTS - len(scene.places)
    if more > room:
        raise RuleError(f"A fight holds {MAX_COMBATANTS} at most. A GM makes room with /fight remove.")
    if more > room - kept:
        raise RuleError(
            f"A fight holds {MAX_COMBATANTS} at most, and {count(kept, 'character')} must still fit. "
            f"That leaves room for {max(0, room - kept)} more."
        )


def _with(fight: Fight, combatant: Combatant) -> Fight:
    return fight.but(combatants=(*fight.combatants, combatant)).involving(combatant.user_id)


def _numbered(fight: Fight, monster: Monster) -> tuple[Fight, int]:
    stem = fold(monster.short_name)
    number = fight.numbered.get(stem, 0) + 1
    return fight.but(numbered=fight.numbered | {stem: number}), number


def _set_initiative(scene: Scene, character: Creature, initiative: int | None) -> None:
    fight = scene.require_fight()
    for each in (character, *scene.companions_of(character)):
        fight = fight.changing(each.id, initiative=initiative)
    scene.recast(fight)
    _line_up_summons(scene, character)


def roll_again(scene: Scene, character: Creature) -> None:
    """The initiative with which it joined, now that the roll has been answered."""
    if character.id not in scene.places:
        raise RuleError(f"{character.name} has left the fight.")
    check = roll_check(character.profile.initiative, None, scene.rng)
    _set_initiative(scene, character, check.total)
    scene.tell(Joined(scene.now(character), check.total, check))


def join(
    scene: Scene,
    character: Creature,
    initiative: int | None = None,
    side: Side = "party",
    hidden: bool = False,
    is_drawn_in: bool = False,
) -> None:
    """With whatever it has summoned or keeps at its side. For one who is in already, it corrects the initiative.

    If an action has drawn it in, its initiative cannot be answered, since that action's buttons are for its own rolls.
    """
    fight = scene.require_fight()
    if initiative is not None and fight.order != "initiative":
        raise RuleError("This fight goes by the story, and has no initiative. Leave that out.")
    if initiative is not None and abs(initiative) > MAX_INITIATIVE:
        raise RuleError(f"An initiative runs from -{MAX_INITIATIVE} to {MAX_INITIATIVE}, as in initiative:14")
    if character.id in scene.places:
        if initiative in (None, scene.places[character.id].initiative):
            raise RuleError(f"{character.name} is in this fight already.")
        _set_initiative(scene, character, initiative)
        return scene.tell(Happened(scene.now(character), f"now has initiative {initiative}"))
    if character.state == "dead":
        raise RuleError(f"{character.name} is dead, and cannot join a fight.")
    scene.bring(character)
    companions = [each for each in scene.companions_of(character) if each.state != "dead"]
    require_room(scene, 1 + len(companions))
    check = None
    if initiative is None and fight.order == "initiative":
        check = roll_check(character.profile.initiative, None, scene.rng)
        initiative = check.total
    scene.recast(
        _with(
            fight,
            Combatant(id=character.id, side=side, hidden=hidden, user_id=character.controller, initiative=initiative),
        )
    )
    scene.tell(Joined(scene.now(character), initiative, None if is_drawn_in else check))
    character.profile.react(scene, scene.now(character), "initiative", character)
    follow(scene, character, companions)
    for effect in character.effects:
        summon(scene, character, effect)
    return None


def follow(scene: Scene, owner: Creature, companions: Sequence[Creature]) -> None:
    """Companions come into the fight that their owner is in, at its place in the order."""
    place = scene.places[owner.id]
    for each in companions:
        joiner = Combatant(id=each.id, side=place.side, user_id=place.user_id, initiative=place.initiative)
        scene.recast(_with(scene.require_fight(), joiner.but(owner=owner.id, hidden=place.hidden)))
        scene.tell(Happened(scene.now(each), f"fights beside {scene.now(owner).name}"))


def draw_in(scene: Scene, creature: Creature) -> None:
    """A character or a companion that is not in the fight yet. A companion comes with its owner."""
    if creature.id in scene.places:
        return
    if creature.owner in scene.places:
        require_room(scene, 1)
        follow(scene, scene.creatures[creature.owner], [creature])
    else:
        join(scene, scene.creatures[creature.owner] if creature.owner else creature, is_drawn_in=True)


def _initiative(scene: Scene, fight: Fight, monster: Monster, side: Side) -> int | None:
    shares = scene.book.vocabulary.kinds_share_initiative
    for other in (each for each in fight.combatants if shares and (each.kind, each.side) == (monster.name, side)):
        if other.initiative is not None:
            return other.initiative
    return roll_check(scene.game.monster(scene.book, monster).initiative, None, scene.rng).total


def add(
    scene: Scene, monsters: Sequence[Monster], side: Side = "foes", hidden: bool = False, **more: object
) -> list[Creature]:
    """Returns those added. `more` are further fields of each Combatant."""
    fight, added = scene.require_fight(), []
    require_room(scene, len(monsters))
    for monster in monsters:
        fight, number = (fight, 0) if hidden else _numbered(fight, monster)
        usual = fight.kinds.get(monster.name) or scene.book.monsters.entries.get(monster.name)
        combatant = Combatant(
            id=MONSTER_ID + secrets.token_hex(4),
            side=side,
            kind=monster.name,
            block=None if monster == usual else monster,
            number=number,
            hidden=hidden,
            initiative=_initiative(scene, fight, monster, side) if fight.order == "initiative" else None,
        )
        fight = _with(fight.but(serial=fight.serial + 1), combatant.but(**more))
        added.append(combatant.id)
    scene.recast(fight)
    return [scene.creatures[key] for key in added]


def roll_initiatives(scene: Scene) -> None:
    """For a fight that was made ready without them."""
    if (fight := scene.require_fight()).order == "initiative":
        for each in scene.combatants(hidden_too=True):
            if monster := each.profile.monster:
                rolled = _initiative(scene, fight, monster, each.side)
            else:
                rolled = roll_check(each.profile.initiative, None, scene.rng).total
            fight = fight.changing(each.id, initiative=rolled)
        scene.recast(fight)


def reveal(scene: Scene, creatures: Iterable[Creature]) -> None:
    """Each gets its number only now, so that no gap told of it."""
    fight = scene.require_fight()
    for each in creatures:
        if each.hidden:
            fight, number = _numbered(fight, each.profile.monster) if each.profile.monster else (fight, 0)
            shown = (fight.get(each.id) or scene.places[each.id]).but(hidden=False, number=number)
            fight = fight.but(combatants=(*(other for other in fight.combatants if other.id != each.id), shown))
    scene.recast(fight)


def remove(scene: Scene, creatures: Sequence[Creature]) -> None:
    """What they brought goes with them."""
    for each in creatures:
        keep_wounds(scene, each)
    scene.recast(scene.require_fight().without(*(each.id for each in creatures)))


def _brought(scene: Scene, maker: Creature, effect: Effect) -> list[Creature]:
    return [scene.creatures[key] for key, place in scene.places.items() if place.bound_to == (maker.id, effect.name)]


def keep_wounds(scene: Scene, leaving: Creature) -> None:
    """As a character or one of its creatures leaves: the next fight gets those that live, as hurt as they are now."""
    bond = scene.places[leaving.id].bound_to
    maker = scene.creatures[bond[0] if bond else leaving.id]
    kept = []
    for effect in maker.effects:
        brought = _brought(scene, maker, effect)
        wounds = tuple(each.health.damage for each in brought if each.state != "dead")
        if brought and not wounds:
            scene.tell(Happened(maker, f"is no longer under {effect.name}", True))
        else:
            kept.append(effect.but(wounds=wounds) if brought else effect)
    if kept != list(maker.effects):
        scene.put(maker.but(effects=kept))


def _summoning(maker: Creature, effect: Effect) -> Ability | None:
    """The spell or the item's power that an effect came from, if it brings creatures."""
    if (spell := maker.profile.book.spells.get(effect.stem)) is None:
        goods = maker.profile.book.goods.get(effect.stem)
        return next((each for each in goods.powers.values() if each.summons), None) if goods else None
    # Metamagic raises an effect's tier, and not the list that it was chosen from.
    tiers = range(effect.tier or spell.tier, spell.tier - 1, -1)
    return next((each for tier in tiers if (each := spell.at(tier, spell.tier, effect.choice)).summons), None)


def summon(scene: Scene, maker: Creature, effect: Effect) -> None:
    """The allies that an effect brings, if any, as far as there is room."""
    if (ability := _summoning(maker, effect)) is None:
        return
    monster = creature_named(scene.book, ability.summons) or Monster(name=ability.summons, type=ability.summons_type)
    monster = monster.but(modifiers=(*monster.modifiers, *ability.summons_gain)) if ability.summons_gain else monster
    monster = maker.profile.summoned(monster, effect)
    values = {"mod": max(maker.profile.modifiers[key] for key in ("int", "wis", "cha"))}
    is_back = effect.wounds and not _brought(scene, maker, effect)
    wounds = effect.wounds if is_back else (0,) * formulas.total(ability.how_many, values, scene.rng)
    boost, place = maker.profile.stats.of("summoned strength").total, scene.places[maker.id]
    gains = tuple(Modifier(key, boost, kind="enhancement") for key in ("str", "con"))
    shared: dict[str, object] = {"user_id": place.user_id, "bound_to": (maker.id, effect.name)}
    shared["effects"] = (Effect(name="Augmented").but(modifiers=gains),) if boost else ()
    added = []
    for damage in wounds[: MAX_COMBATANTS - len(scene.places)]:
        added += add(scene, [monster], place.side, place.hidden, health=Health(damage=damage), **shared)
    _line_up_summons(scene, maker)
    for each in added:
        scene.tell(Happened(scene.now(each), "joins the fight" if each.is_foe else "joins the party"))


def _line_up_summons(scene: Scene, maker: Creature) -> None:
    """Right after it, even if others have the same initiative."""
    fight, place = scene.require_fight(), scene.places[maker.id]
    own = {each.id: each for each in fight.combatants if each.bound_to and each.bound_to[0] == maker.id}
    if own and fight.order == "initiative" and scene.book.vocabulary.summons_share_initiative:
        others = [each for each in fight.combatants if each.id not in own]
        after = [each.id for each in others].index(maker.id) + 1
        following = (each.but(initiative=place.initiative) for each in own.values())
        scene.recast(fight.but(combatants=(*others[:after], *following, *others[after:])))


def vanish(scene: Scene, fallen: Creature) -> tuple[Creature, Effect] | None:
    """A summons leaves at 0 hit points. If it was the last, returns its maker and the effect that is now to end."""
    if fallen.id not in scene.places or (bond := scene.places[fallen.id].bound_to) is None:
        return None
    scene.recast(scene.require_fight().without(fallen.id))
    scene.tell(Happened(fallen, "is gone"))
    maker = scene.creatures[bond[0]]
    effect = maker.effect(bond[1])
    return (maker, effect) if effect and not _brought(scene, maker, effect) else None


def dismiss(scene: Scene, maker: Creature, effect: Effect) -> list[Creature]:
    """Those that an effect brought leave as it ends. Returns them."""
    if leaving := _brought(scene, maker, effect):
        scene.recast(scene.require_fight().without(*(each.id for each in leaving)))
        scene.events += [Happened(each, "is gone") for each in leaving]
    return leaving


def after_effect(scene: Scene, bearer: Creature, effect: Effect, began: bool) -> list[Creature]:
    """Settles who is in the fight, and on which side, once an effect has begun or ended. Returns those who left."""
    if began:
        summon(scene, bearer, effect)
    dismissed = [] if began else dismiss(scene, bearer, effect)
    if effect.control:
        scene.recast(scene.require_fight())
        if (now := scene.now(bearer)).side != bearer.side:
            scene.tell(Happened(now, "now fights for the foes" if now.is_foe else "now fights for the party"))
    return dismissed
