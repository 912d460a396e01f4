"""Made-up abilities, used by Ash of the party on an Orc, in a fight with no map."""

from rules.character.model import Build, Character
from rules.content.abilities import Ability
from rules.content.modifiers import Modifier, parse_modifiers
from rules.engine import hits
from rules.engine.outcomes import Damage, HitOutcome
from rules.engine.rolls import PLAIN
from rules.engine.run import run
from rules.engine.stats import Stat
from rules.engine.use import Use
from rules.games import game_named, hero_of, sheet_of
from tests.support.arena import FIFTH, Arena
from tests.support.playing import PLAYER

FREEFORM = "freeform"


def duel(game=FIFTH, ash=None, **orc):
    """`ash` and `orc` are keys of their stat blocks."""
    return Arena(game, None).ally("Ash", **ash or {}).foe("Orc", **orc)


def typed_in(scores=(16, 14, 12, 10, 8, 18), **numbers):
    """Vex, a freeform character. Unless `scores` differ: Str +3, Dex +2, Con +1, Int +0, Wis −1 and Cha +4."""
    numbers = {name.replace("_", " "): str(value) for name, value in numbers.items()}
    character = Character(name="Vex", game=FREEFORM, build=Build(scores=scores), numbers=numbers)
    return hero_of(sheet_of(game_named(FREEFORM).book, character), "hero", PLAYER)


def stat(amount=0, modifiers=""):
    return Stat((*[Modifier("", amount)] * bool(amount), *parse_modifiers(modifiers)))


def zap_of(ability, bonus=0, against_dc=None, **keys):
    """It rolls with `bonus`, unless its target is to roll `against_dc`. `keys` are further fields of the Use."""
    keys = {"attack": stat(against_dc or bonus), "fixed": against_dc is not None} | keys
    return Use(keys.pop("name", "Zap"), Ability.model_validate(ability), **keys)


def zap(arena, ability, *targets, by="Ash", faces=(), options=PLAIN, **keys):
    return arena.run(run, arena[by], zap_of(ability, **keys), [arena[each] for each in targets], options, faces=faces)


def deal(arena, name, amount=None, type="", by=None, faces=(), weapon=None, **keys):
    """An outcome lands with no roll. `keys` are its further fields."""
    outcome = HitOutcome(() if amount is None else (Damage(amount, type, weapon),), **keys)
    return arena.run(hits.apply, arena[name], outcome, arena[by].id if by else "", faces=faces)


def told(arena, kind):
    return [each for each in arena.scene.events if isinstance(each, kind)]


def says(arena, words):
    return any(words in line for line in arena.said)
