"""Rests, and time going by outside a fight."""

from collections.abc import Sequence

from rules import dice
from rules.content.durations import HOUR
from rules.content.skills import HIT_DICE
from rules.errors import RuleError
from rules.names import Index, count
from rules.play import effects, health, items
from rules.play.creature import Creature
from rules.play.events import Rested, Woke
from rules.play.hero import Hero
from rules.play.scene import Played, Scene, Setting

REST_INDEX = Index(
    "rest",
    {"pause": "pause", "respite": "respite"},
    {"short": "pause", "short rest": "pause", "long": "respite", "long rest": "respite"},
)
OTHER_NAMES = {"pause": "short", "respite": "long"}
"""In a game with no XR."""
_RESPITE = 8 * HOUR


def find_rest(text: str, other_game: bool) -> str:
    if other_game and not REST_INDEX.get(text.lower().removesuffix(" rest")):
        raise RuleError("A rest is short or long.")
    return REST_INDEX.find(text.lower().removesuffix(" rest"))


def rest_name(kind: str, other_game: bool) -> str:
    return f"{OTHER_NAMES[kind]} rest" if other_game else kind


def _wake(scene: Scene, creature: Creature, within_hours: int) -> None:
    """A stable creature regains 1 hit point after 1d4 hours."""
    before = scene.now(creature)
    if before.state == "stable" and within_hours and (hours := dice.roll("1d4", scene.rng).total) <= within_hours:
        awake = before.but(before.at(1))
        scene.put(awake)
        scene.tell(Woke(awake, before, hours))


def _recover(scene: Scene, hero: Hero, *rests: str) -> None:
    entries = hero.book.effects.entries
    for rest in rests:
        for effect in scene.now(hero).effects:
            bare = effect.includes[0] if effect.includes and not effect.modifiers else ""  # As Waves of Fatigue.
            entry = entries.get(effect.name) or entries.get(bare if effect.rounds is None else "")
            if entry and entry.rest == rest:
                effects.end(scene, hero, effect)
                if entry.after_rest and not effects.held(scene.now(hero), entry.after_rest):
                    effects.begin(scene, hero, effects.from_book(hero.book, entry.after_rest, "", scene.rng))
    effects.end_where(scene, hero, lambda effect: effect.sustained or effect.bleeds or effect.name == "Unconscious")


def check_hit_dice(kind: str, hit_dice: int | None, other_game: bool) -> None:
    if other_game and hit_dice:
        raise RuleError("In this game you roll what a short rest heals, as in /hp +2d8+4. Leave hit_dice out.")
    if kind == "respite" and hit_dice:
        raise RuleError("Hit Dice are spent in a pause, and come back in a respite. Leave hit_dice out.")
    if hit_dice is not None and hit_dice < 0:
        raise RuleError("The Hit Dice to spend are 0 or more.")


def check_rest(hero: Hero, kind: str, hit_dice: int | None = None) -> None:
    """One with no hit points at all may rest, since time passes for its effects."""
    hero.require_playable()
    other_game = hero.sheet.scores_only
    check_hit_dice(kind, hit_dice, other_game)
    if hero.max_hp or not hero.effects:
        health.require_hit_points(hero)
    if kind == "respite" and hero.state != "up":
        long, short = rest_name("respite", other_game), rest_name("pause", other_game)
        raise RuleError(
            f"A {long} needs 1 hit point, and {hero.name} has none. Be healed, or take a {short} once stable."
        )
    if hero.state == "dying":
        raise RuleError(f"{hero.name} is dying, and cannot rest. Roll /deathsave, or be healed with /hp.")
    if hit_dice is not None and hit_dice > hero.hit_dice_left:
        raise RuleError(
            f"{hero.name} has {count(hero.hit_dice_left, 'Hit Die', HIT_DICE)} left to spend. "
            "A respite brings some back."
        )


def rest(setting: Setting, heroes: Sequence[Hero], kind: str, hit_dice: int | None = None) -> Played:
    """For those whom `check_rest` lets. A pause spends one Hit Die unless told otherwise."""
    scene = Scene(setting, heroes)
    for hero in heroes:
        if kind == "pause":
            _pause(scene, hero, 1 if hit_dice is None else hit_dice)
        else:
            _respite(scene, hero)
    for hero in heroes:  # A song that stopped with the rest does not outlast it.
        effects.end_where(scene, hero, lambda effect: effect.lingers and effect.rounds is not None)
    return scene.played()


def _pause(scene: Scene, hero: Hero, hit_dice: int) -> None:
    scene.tell(Rested(scene.now(hero), scene.now(hero), "pause"))
    effects.elapse(scene, hero, HOUR)
    if scene.now(hero).state != "dying":  # As it may be, once a Rage has run out.
        _recover(scene, hero, "pause")
        _wake(scene, hero, within_hours=4)
        if hero.max_hp and not hero.sheet.scores_only:
            health.spend_hit_dice(scene, hero, hit_dice, sides=8)


def _respite(scene: Scene, hero: Hero) -> None:
    """Half the Hit Dice come back, temporary hit points end and wands recharge. It heals only in a game with no XR."""
    hero = scene.now(hero)
    spent = max(0, hero.hit_dice - hero.hit_dice_left - max(1, hero.hit_dice // 2))
    rested = hero.but(hero.health.but(hit_dice_spent=spent, temporary=0))
    effects.update(scene, rested, Rested(rested, hero, "respite", rested.hit_dice_left - hero.hit_dice_left))
    effects.elapse(scene, hero, _RESPITE)
    _recover(scene, hero, "pause", "respite")
    effects.mend(scene, hero, 1)
    items.recharge(scene, hero)
    if hero.sheet.scores_only and hero.max_hp:
        health.heal(scene, hero, scene.now(hero).max_hp)


def pass_time(setting: Setting, creatures: Sequence[Creature], rounds: int) -> Played:
    scene = Scene(setting, creatures)
    for creature in creatures:
        effects.elapse(scene, creature, rounds)
        _wake(scene, creature, rounds // HOUR)
    return scene.played()
