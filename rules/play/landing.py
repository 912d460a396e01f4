"""A blow reaching its target: at once, or after that target's player has defended or accepted."""

from collections.abc import Sequence
from dataclasses import replace

from rules.character.effect import Effect
from rules.content.modifiers import Modifier
from rules.games.swords_and_magic.load import is_encumbered
from rules.play import effects, health
from rules.play.blows import Blow, Contest, Harm, Impact
from rules.play.creature import ABILITY_LOSS, ENERGY_DRAIN, WILD_SHAPE, Creature
from rules.play.events import Defended, Offered, Unaffected, Withheld
from rules.play.hero import DEFENCE_INDEX, Hero
from rules.play.rolls import PLAIN, Check, Options, roll_check
from rules.play.scene import Played, Scene, Setting
from rules.play.stats import Stat


def deliver(scene: Scene, target: Creature, blow: Blow) -> None:
    """What is not harmless waits for the player of another's character."""
    target, setting = scene.now(target), scene.setting
    if setting.withhold:
        scene.tell(Withheld(target, blow))
    elif blow.contests or (isinstance(target, Hero) and not blow.harmless and target.id not in setting.own):
        scene.tell(Offered(target, blow))
    else:
        land(scene, target, blow.hit, blow)


def land(scene: Scene, target: Creature, impact: Impact, blow: Blow) -> None:
    target = scene.now(target)
    if target.health.dead and not impact.revives and not impact.removes:
        return scene.tell(Unaffected(target, "dead"))
    changes_hp = impact.damage or impact.hit_dice or impact.heals is not None or impact.sets_hp is not None
    if changes_hp and not target.max_hp:
        scene.tell(Unaffected(target, "no hp"))
    elif target.max_hp:
        _change_health(scene, target, impact, blow)
    if scene.now(target).health.dead and not target.health.dead:
        return None
    had = scene.now(target).effects
    for effect in had:
        if (
            not {effect.name, effect.name.partition(" (")[0], *effect.includes}.isdisjoint(impact.ends)
            or effect.name == impact.removes
        ):
            effects.stop(scene, target, effect)
    if impact.dispels is not None:
        most = impact.dispels
        effects.end_where(scene, target, lambda e: e.tier is not None and (e.tier <= most or e.source == blow.source))
    if impact.mends:
        effects.mend(scene, target, impact.mends)
    only_ends = impact.but(ends=(), removes="", dispels=None, mends=0) == Impact() != impact
    if only_ends and scene.now(target).effects == had:
        scene.tell(Unaffected(target, "nothing to end"))
    for effect in impact.effects:
        effects.begin(scene, target, effect)
    drains = any(effect.name in (*ABILITY_LOSS, ENERGY_DRAIN) for effect in impact.effects)
    if drains and not impact.never_kills and (now := scene.now(target)).drained_to_death:
        effects.update(scene, now.but(now.at(0, dead=True)))
    return None


def _share_wounds(scene: Scene, target: Creature, impact: Impact, dealt: int) -> None:
    """A wild shape's wounds are its character's too, who changes back when either drops."""
    fell, wound = scene.now(target).state != "up", dealt - target.health.temporary
    if target.true_form in scene.creatures and wound > 0:
        hit = Impact(damage=(Harm(amount=wound),), knocks_out=impact.knocks_out, ends=(WILD_SHAPE,) if fell else ())
        deliver(scene, scene.creatures[target.true_form], Blow(name=WILD_SHAPE, hit=hit))
    elif fell:
        effects.end_where(scene, target, lambda effect: effect.name == WILD_SHAPE)


def _change_health(scene: Scene, target: Creature, impact: Impact, blow: Blow) -> None:
    if impact.revives and target.health.dead and impact.heals is None and impact.sets_hp is None:
        health.heal(scene, target, 1)
    if impact.kills:
        slain = target.at(0) if impact.never_kills else target.at(0, dead=True)
        effects.update(scene, target.but(slain))
    elif impact.damage:
        dealt = health.hurt(scene, target, impact)
        _share_wounds(scene, target, impact, dealt)
        if impact.drains and dealt and blow.source in scene.creatures and blow.source != target.id:
            health.change_temporary(scene, scene.creatures[blow.source], dealt)
    if impact.sets_hp is not None:
        health.set_hit_points(scene, target, min(impact.sets_hp, scene.now(target).max_hp))
    if impact.heals is not None:
        health.heal(scene, target, impact.heals)
    if impact.hit_dice:
        health.spend_hit_dice(
            scene, target, impact.hit_dice, 8 if scene.setting.fighting else 10, impact.healing_halves
        )
    if impact.temporary_hp:
        health.change_temporary(scene, target, impact.temporary_hp)
    if impact.stabilizes:
        health.stabilize(scene, target)


def defence_against(hero: Hero, blow: Blow, contest: Contest, options: Options = PLAIN) -> Stat:
    """One who is down defends as the unconscious do."""
    if hero.state != "up":
        hero = hero.but(effects=[*hero.effects, Effect(name="Down", includes=("Unconscious",))])
    stat = hero.defence(DEFENCE_INDEX.find(contest.against), {*blow.occasions, *options.occasions})
    if "melee" in blow.occasions or "ranged" in blow.occasions:
        stat = stat._replace(possible=tuple(m for m in stat.possible if m.occasions.isdisjoint(("melee", "ranged"))))
    if contest.edge:
        stat = stat.plus(Modifier("ac", source="the attacker", how="disadvantage" if contest.edge > 0 else "advantage"))
    return stat


def _evaded(hero: Hero, blow: Blow, impact: Impact | None) -> Impact | None:
    """Evasion turns half damage on a Reflexes roll into none, and Improved Evasion full damage into half."""
    nimble = hero.state == "up" and "Helpless" not in hero.conditions
    nimble = nimble and all(piece.armor.category in ("light", "shield") for piece in hero.sheet.worn)
    if not (nimble and blow.miss and blow.miss.halved and blow.contests[0].against == "reflexes"):
        return impact
    if is_encumbered(hero.sheet, hero.scores["str"]):
        return impact
    if impact is blow.miss:
        return None if hero.sheet.score("Evasion") else impact
    return impact.but(halved=True) if impact and hero.sheet.score("Evasion, Improved") else impact


def _hit_by(blow: Blow, check: Check) -> Impact:
    """A natural 1 against an attack on AC takes a critical hit, as does a defence below the confirming roll."""
    if blow.contests[0].against not in ("ac", "touch") or not blow.hit.damage:
        return blow.hit
    if check.d20.natural == 1:
        return blow.critical or blow.hit.doubled()
    return blow.critical if blow.critical and check.total < (blow.confirmed_by or 0) else blow.hit


def _defend(scene: Scene, hero: Hero, blow: Blow, options: Options) -> None:
    impact: Impact | None = blow.hit
    for number, contest in enumerate(blow.contests):
        hero = scene.now(hero)
        check = roll_check(defence_against(hero, blow, contest, options), replace(options, dc=contest.dc), scene.rng)
        scene.tell(Defended(hero, DEFENCE_INDEX.find(contest.against), check, blow.name, blow.veiled))
        if check.lands:
            impact = blow.partial if number else blow.miss
            break
        if not number and not hero.stats.source("immune", "criticals"):
            impact = _hit_by(blow, check)
    taken = _evaded(hero, blow, impact) if blow.contests else impact
    if impact and not taken:
        scene.tell(Unaffected(hero, "evasion"))
    elif taken:
        land(scene, hero, taken, blow)


def answer(setting: Setting, hero: Hero, blows: Sequence[Blow], options: Options) -> Played:
    """Rolls whatever defences are due, and takes what gets through."""
    hero.require_playable()
    scene = Scene(setting, [hero])
    for blow in blows:
        _defend(scene, hero, blow, options)
    return scene.played()


def settle(setting: Setting, blows: Sequence[tuple[Creature, Blow]]) -> Played:
    """Blows that need no roll of their maker's: a change by hand, or what a GM lets through."""
    scene = Scene(setting, [target for target, _ in blows])
    for target, blow in blows:
        deliver(scene, target, blow)
    return scene.played()
