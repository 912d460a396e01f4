"""A roll that a GM asks of everyone, and the damage for those who fail it."""

import random

from rules.character.model import MAX_AMOUNT
from rules.character.numbers import AC, HP, number_name, title
from rules.content.abilities import DamageSpec
from rules.content.book import Book
from rules.errors import RuleError
from rules.model import Model
from rules.play import checks, landing, own_rolls
from rules.play.blows import Blow, Contest, Harm, Impact
from rules.play.events import Checked
from rules.play.hero import DEFENCE_INDEX, Hero, defence_key
from rules.play.rolls import Options, once, roll_check
from rules.play.scene import Played, Scene, Setting
from rules.scores.attributes import NAMES


class Hazard(Model):
    check: str
    """A defence, an ability or an ordinary skill."""
    dc: int | None = None
    harm: Harm | None = None
    halves: bool = False


def ask_for(book: Book, text: str, other_game: bool = False) -> str:
    """In a game with no XR any name will do, since players keep numbers of their own."""
    if other_game:
        name = number_name(text)
        if name in (HP, AC):
            raise RuleError(f"{title(name)} is not rolled in this game. Ask for one such as perception or dex save.")
        return (
            next((NAMES[each] for each in NAMES if each == name), None) or own_rolls.SKILLS.name_of(name) or title(name)
        )
    if defence := DEFENCE_INDEX.get(text):
        return defence
    skill = book.skills.find(text)
    if skill.kind not in ("ability", "ordinary"):
        raise RuleError(f"{skill.name} is not something that anyone can roll. Ask for one such as perception or will.")
    return skill.name


def rolled_hazard(check: str, dc: int | None, damage: DamageSpec | None, rng: random.Random) -> Hazard:
    """Its damage is rolled once, for all."""
    if damage is None:
        return Hazard(check=check, dc=dc)
    harm = Harm(amount=min(max(0, once(damage.dice, rng).total), MAX_AMOUNT), type=damage.type)
    return Hazard(check=check, dc=dc, harm=harm, halves=damage.on_miss == "half")


def undergo(setting: Setting, hero: Hero, hazard: Hazard) -> Played:
    """The roll is the first event."""
    hero.require_playable()
    hit = Impact(damage=(hazard.harm,) if hazard.harm else ())
    blow = Blow(name="", hit=hit, miss=hit.but(halved=True) if hazard.halves else None)
    number = own_rolls.number_of(hero, hazard.check)
    if number is None and hazard.check in DEFENCE_INDEX.entries:
        if hazard.dc is None:
            return checks.defend(setting, hero, hazard.check, Options())
        contest = Contest(against=defence_key(hazard.check), dc=hazard.dc)
        return landing.answer(setting, hero, [blow.but(contests=(contest,))], Options())
    if number is None:
        skill = checks.held_form(hero.sheet, hazard.check)
        number = own_rolls.Number(skill.name, hero.check(skill))
    scene, rolled = Scene(setting, [hero]), roll_check(number.stat, Options(dc=hazard.dc), setting.rng)
    scene.tell(Checked(hero, number.name, rolled))
    if hazard.harm and (taken := blow.miss if rolled.success else hit):
        landing.land(scene, hero, taken, blow)
    return scene.played()
