"""The profile of a creature with a stat block. Its numbers are fixed, and effects move them."""

import math
from collections.abc import Sequence
from typing import Self

from propcache.api import cached_property

from rules.character.model import MAX_AMOUNT, Health
from rules.content.abilities import Ability
from rules.content.book import Book
from rules.content.modifiers import Modifier, parse_modifiers
from rules.content.monsters import MAX_FIGURE, ROLLS_LESS, Monster, MonsterAbility
from rules.content.outcomes import SIZES, DamageSpec, EffectSpec, FormScores, Size
from rules.engine import abilities, checks, health, legendary, strikes
from rules.engine.actions import Action, Offer, Question
from rules.engine.creature import Creature
from rules.engine.profile import NamedStat, Profile, UsePool, remembered
from rules.engine.scene import Scene
from rules.engine.stats import NOTHING, Stat, stack
from rules.engine.use import Critical, Use
from rules.errors import RuleError
from rules.names import fold, index_of
from rules.scores.attributes import ATTRIBUTE_INDEX, ATTRIBUTES, NAMES, Attribute, modifier

_NO_SCORE = -5
_OWN_KEYS = {"targets", "feet", "ignores_resistance", "dispellable", "others_only", "recast"}
"""What an ability may change of the spell that it casts."""
_PLAIN_ATTACK = MonsterAbility(against="ac")
_REMINDER = EffectSpec()
_WORTH_OFFERING = ("against", "damage", "effects", "heals", "kills", "choices", "ends")
_MADE_WITH = ("weapons", "melee", "held weapons", "natural weapons")


def one_size_larger(size: Size) -> Size:
    """The largest that one of this size can grapple, shove or trip."""
    larger: Size = SIZES[min(SIZES.index(size) + 1, len(SIZES) - 1)]
    return larger


def as_its_own(ability: Ability) -> MonsterAbility:
    return MonsterAbility().but(**{key: getattr(ability, key) for key in ability.model_fields_set})


def check_dc(dc: int | None) -> None:
    if dc is not None and not 0 <= dc <= MAX_FIGURE:
        raise RuleError(f"A dc runs from 0 to {MAX_FIGURE}, as in dc:15")


class MonsterProfile(Profile):
    monster: Monster
    critical = Critical(multiplier=1, confirmed=False)
    """What a critical hit adds differs by game."""

    def __init__(self, book: Book, monster: Monster) -> None:
        super().__init__(book)
        self.monster, self.type, self.hit_dice, self.size = monster, monster.type, monster.level, monster.size
        self._in_its_own_form = monster

    def _afresh(self) -> Self:
        return type(self)(self.book, self._in_its_own_form)

    def _take_form(self, form: Monster, form_scores: FormScores) -> None:
        """It keeps its name and its hit points."""
        super()._take_form(form, form_scores)
        self.monster = form.but(name=self.monster.name, short_name=self.monster.short_name, hp=self.monster.hp)

    @cached_property
    def lasting(self) -> Sequence[Modifier]:
        return self.monster.all_modifiers

    @cached_property
    def types(self) -> frozenset[str]:
        return super().types | frozenset(self.monster.subtypes)

    @cached_property
    def modifiers(self) -> dict[Attribute, int]:
        """By how much effects have changed each."""
        found = {attribute: self.stats.of(attribute) for attribute in ATTRIBUTES}
        return {key: _NO_SCORE if stat.has("no") else max(stat.total // 2, _NO_SCORE) for key, stat in found.items()}

    @cached_property
    def max_hp(self) -> int:
        return min(max(1, self.monster.hp + self.stats.of("max hp").total), MAX_AMOUNT)

    def parts(self, name: str, base: int, attribute: Attribute | None, *targets: str) -> list[Modifier]:
        """A fixed number rolls no dice, so they count their average, rounded towards 0."""
        moved = [Modifier(name, self.modifiers[attribute], attribute.title())] if attribute else []
        fixed = (each.but(amount=int(each.size), dice="") for each in self.stats.on(*targets))
        return [Modifier(name, base, name), *moved, *fixed]

    @cached_property
    def attack(self) -> Stat:
        """What a defence against it must reach."""
        return stack(self.parts("Attack", self.monster.attack, "str", "attack"), _MADE_WITH)

    @cached_property
    def damage(self) -> str:
        more = stack(self.parts("Damage", 0, "str", "damage"), _MADE_WITH).total
        if self.monster.damage_dice and "damage_dice" in self.words.monster_stats:
            return self.monster.damage_dice + (f"{more:+}" if more else "")
        return str(max(1, self.monster.damage + more))

    @remembered
    def defence(self, key: str, occasions: frozenset[str] = frozenset()) -> Stat:
        if key in self.words.attacked:
            return stack(self.parts("AC", self.monster.ac, "dex", "ac"), occasions)
        return stack(self.parts(self.words.defences[key], self.monster.poor_save, None, key, "saves"), occasions)

    @cached_property
    def speed(self) -> int:
        return self.feet_of(self.stats.of("speed", base=[Modifier("speed", self.monster.top_speed)]))

    @cached_property
    def melee_attack(self) -> tuple[Action, int]:
        for offer in self.offers().values():
            own = self.ability(offer.action.name)[1]
            if not own.series and not own.when and "melee" in (use := self.use_of(offer.action)).occasions:
                feet = use.ability.reach or (None if use.ability.long_feet else use.ability.feet)
                return offer.action, feet or self.words.grid.reach.get(self.size, 5)
        return Action(kind="strike"), 0

    def whole_score(self, key: Attribute) -> int | None:
        """A stat block gives 0 for a score that its creature lacks."""
        return (self.monster.scores and self.monster.scores[ATTRIBUTES.index(key)]) or None

    def bonus(self, name: str, attribute: Attribute | None) -> int:
        """For a check or a save: its entry's own, or else its attribute's, or else what its poor save comes to."""
        monster = self.monster
        if (own := {fold(key): each for key, each in monster.bonuses.items()}.get(fold(name))) is not None:
            return own
        if monster.scores and attribute:
            return modifier(monster.scores[ATTRIBUTES.index(attribute)])
        return monster.poor_save - ROLLS_LESS

    def check(self, text: str, occasions: frozenset[str] = frozenset(), attribute: str = "") -> NamedStat:
        if key := ATTRIBUTE_INDEX.get(text):
            name = NAMES[key]
        elif fold(text) == "initiative":
            name, key = "Initiative", "dex"
        else:
            skill = self.book.skills.find(text)
            name, key = skill.name, skill.row.key_ability if skill.row else None
        base = [Modifier("", self.bonus(name, key), name)]
        return NamedStat(name, self.stats.of(name.lower(), f"{key} checks", "checks", base=base, occasions=occasions))

    @cached_property
    def pools(self) -> dict[str, UsePool]:
        found = abilities.pools_of(self.monster.abilities, {})
        if resistances := self.stats.of("legendary resistances").total:
            found[legendary.RESISTANCE] = UsePool(resistances)
        return found | {"legendary": UsePool(self.monster.legendary, "turn")}

    @cached_property
    def triggers(self) -> dict[str, list[Use]]:
        found: dict[str, list[Use]] = {}
        for name, each in self.monster.abilities.items():
            if each.when and each.when != "hit":
                found.setdefault(each.when, []).append(self.use_of(Action(kind="strike", name=name)))
        return found

    @cached_property
    def answers(self) -> dict[str, Ability]:
        """A reaction that raises its own AC, as a parry does, answers a hit."""
        found = {}
        for name in (name for name, each in self.monster.abilities.items() if each.takes == "reaction"):
            ability = self.use_of(Action(kind="strike", name=name)).ability
            guards = any(each.to == "ac" and each.amount > 0 for effect in ability.effects for each in effect.modifiers)
            if answers := ability.answers or ("hit" if guards and not ability.targets else None):
                found[name] = ability.but(answers=answers, takes="reaction")
        return found

    def react(self, scene: Scene, creature: Creature, when: str, other: Creature) -> None:
        abilities.go_off(scene, creature, self.triggers.get(when, ()), other)

    def regenerate(self, scene: Scene, creature: Creature, amount: int) -> None:
        health.heal(scene, creature, amount)

    def at_zero(self, creature: Creature, excess: int, critical: bool, types: set[str]) -> Health:
        """One that regenerates is only dying, unless this is what stops that."""
        return creature.at(0, dead=not self.monster.regenerates or not types.isdisjoint(self.monster.stopped_by))

    def figures(self) -> dict[str, str]:
        armor_class, bonus = self.defence("ac").total, self.attack.total - ROLLS_LESS
        return {
            "AC": str(armor_class),
            "Attack": f"{bonus:+}",
            "Damage": self.damage,
            "DC": str(self.monster.primary_dc),
        }

    @property
    def lacks_an_attack(self) -> bool:
        return False

    @cached_property
    def maneuvers(self) -> dict[str, MonsterAbility]:
        """What it can do with no word in its stat block: grapple, shove and trip."""
        return {}

    def _maneuver_gloss(self, own: MonsterAbility) -> str:
        return own.summary

    def _plain_offers(self) -> dict[str, Offer]:
        gloss = f"Attack {self.figures()['Attack']}, {self.damage} damage"
        return {"m:": Offer(Action(kind="strike"), "🗡️ Attack", gloss, "Strike", several=True)}

    @remembered
    def offers(self, chosen: Action | None = None) -> dict[str, Offer]:
        """A series of attacks comes first and the maneuvers last. What is only a note is left out."""
        found = {}
        for name, own in self.monster.abilities.items():
            action = Action(kind="strike", name=name)
            does = own if own.series else self.use_of(action).ability
            is_applied = own.series or own.casts or any(getattr(does, key) for key in _WORTH_OFFERING)
            if is_applied or own.uses or own.takes not in ("action", "nothing") or own.use not in ("", "constant"):
                icon = "🗡️" if own.series or does.against == "ac" else "✨"
                offer = Offer.of(action, f"{icon} {name}", own.summary, name, does)
                # Where actions are counted, so are targets: for what has one, picking another replaces the first.
                is_counted = self.words.counts_actions and not own.series
                found[f"m:{name}"] = offer if is_counted else offer._replace(several=True)
        series = {
            key: each
            for key, each in found.items()
            if each.ability and each.ability.series and each.ability.takes == "action"
        }
        for name, own in self.maneuvers.items():
            offer = Offer(Action(kind="strike", name=name), f"🤼 {name}", self._maneuver_gloss(own), name)
            found.setdefault(f"m:{name}", offer)
        return series | self._plain_offers() | found

    def suggestions(self, option: str, action: Action | None = None) -> dict[str, str]:
        return dict.fromkeys([*self.monster.abilities, *self.book.actions], "") if option == "use" else {}

    @remembered
    def ability(self, text: str) -> tuple[str, MonsterAbility]:
        """By its name as typed. A plain attack has no name."""
        if text.strip().lower() in ("", "attack"):
            return "", _PLAIN_ATTACK
        if (name := fold(text).title()) in self.maneuvers and name not in self.monster.abilities:
            return name, self.maneuvers[name]
        if not self.monster.abilities:
            raise RuleError(
                f"{self.monster.short_name} has no abilities. Describe one with against, dc, damage and effect."
            )
        names = index_of(f"ability of {self.monster.short_name}", self.monster.abilities)
        return names.find(text), self.monster.abilities[names.find(text)]

    def _as_cast(self, own: MonsterAbility, choice: str) -> tuple[Ability, int | None, tuple[str, ...]]:
        """What it does, with its tier and descriptors if it is a spell."""
        if not (spell := self.book.spells.get(own.casts)):
            descriptors = (*own.descriptors, *["spells"] * (own.at_tier is not None))
            return own.at(0, 0, choice) if choice else own, own.at_tier, descriptors
        tier, words = own.at_tier or spell.tier, (spell.name.lower(), "spells", *spell.school.split("|"))
        cast = spell.at(self.spell_level(tier), spell.tier, choice).but(dc=own.dc, bonus=own.bonus, when=own.when)
        cast = cast.but(by_hand=" ".join(filter(None, [cast.by_hand, own.summary, own.by_hand])))
        cast = cast.but(**{key: getattr(own, key) for key in own.model_fields_set & _OWN_KEYS})
        if own.lasts:  # A duration of its own needs no concentration.
            cast = cast.but(lasts=own.lasts, concentration=False)
        counts_as = (*words, *spell.descriptors, *({spell.attack} - {"none"}))
        return cast.but(uses=own.uses, recharge=own.recharge, pool=own.pool), tier, counts_as

    def check_spell(self, own: MonsterAbility, targets: Sequence[Creature]) -> None:
        """Refuses targets that its game does not allow for the spell that this casts, if it casts one."""

    def spell_level(self, tier: int) -> int:
        """The key of a spell's `tiers` that it casts at."""
        return tier

    def _attack_of(self, ability: Ability, given: int | None, occasions: frozenset[str]) -> tuple[Stat, bool]:
        """With whether that is a fixed number, and not a bonus."""
        dc = ability.dc if given is None else given
        if ability.against not in self.words.attacked:
            return Stat((Modifier("", self.monster.primary_dc if dc is None else dc, "DC"),)), True
        if ability.bonus is not None and given is None:
            base = [Modifier("", ability.bonus, "to hit")]
            if whom := ability.advantage_against:
                base += [each.but(source=whom) for each in parse_modifiers(f"advantage attack against {whom}")]
            return self.stats.of("attack", base=base, occasions=occasions), False
        replaced = self.monster.attack if given is None else self.attack.total  # Effects move all but a GM's number.
        return self.attack if dc is None else self.attack.plus(Modifier("", dc - replaced, "as given")), True

    def _use(self, name: str, ability: Ability, dc: int | None, descriptors: tuple[str, ...]) -> Use:
        made = ability.made or ("melee" if ability.against == "ac" and not ability.feet else "")
        how = (made.split()[0], *["weapons"] * ("spells" not in descriptors)) if made else ()
        occasions = frozenset((*how, *descriptors, *(self.types - {"living"})))
        attack, fixed = self._attack_of(ability, dc, occasions)
        return Use(
            name,
            ability,
            self.hit_dice,
            attack,
            fixed=fixed,
            critical=self.critical,
            occasions=occasions,
            descriptors=(name.lower(), *descriptors) if name else (),
            damage_bonus=self.stats.of("damage", occasions=occasions) if "weapons" in how and not fixed else NOTHING,
            weapon=self.words.as_a_weapon(ability.damage) if ability.against == "ac" else None,
            values=self.values,
            for_the_table=ability.by_hand,
            dc=None if fixed and ability.against not in self.words.attacked else ability.dc or self.monster.primary_dc,
            riders=(self._use(name, ability.rider, None, descriptors),) if ability.rider else (),
        )

    @cached_property
    def values(self) -> dict[str, int]:
        """For the names in its spells' formulas."""
        casting = max(map(modifier, self.monster.scores[3:])) if self.monster.scores else 0
        return {"level": self.hit_dice, "prof": max(2, (math.ceil(self.monster.cr) + 7) // 4), "mod": casting}

    @remembered
    def use_of(self, action: Action) -> Use:
        """With whatever a GM has said in place of its own figures, and the abilities that follow its hits."""
        check_dc(action.dc)
        (name, own), choice = self.ability(action.name), "".join(action.choices[-1:])
        if choice:
            choices = self._as_cast(own, "")[0].choices
            choice = index_of(f"choice for {name or 'its attack'}", choices).find(choice)
        ability, tier, descriptors = self._as_cast(own, choice)
        against = self.words.defence(named) if (named := action.against or ability.against) else None
        damage = ability.damage
        if own.usual_damage:
            damage = (DamageSpec.model_construct(dice="+".join([self.damage] * own.usual_damage)), *damage)
        if typed := action.damage or (
            self.damage if not name and (against in self.words.attacked or not action.effect) else ""
        ):
            given = self.words.damage_against(typed, against)
            damage = (
                (damage[0].but(dice=given.dice, type=given.type or damage[0].type),)
                if damage and not action.against
                else (given,)
            )
        title = own.casts if own.casts and tier is not None else name
        other = None if action.against else ability.or_against
        use = self._use(title, ability.but(against=against, or_against=other, damage=damage), action.dc, descriptors)
        use.knocks_out, use.skill = own.knocks_out, own.casting_skill or use.skill
        is_applied = (
            damage
            or ability.kills
            or ability.heals
            or action.effect
            or any(each != _REMINDER for each in ability.effects)
            or ability.one_of
            or ability.rider
            or ability.series
            or ability.pushes
            or own.casts
            or own.modifiers
        )
        use.tier, use.choice, use.for_the_table = tier, choice, ability.by_hand or ("" if is_applied else own.summary)
        for other, each in (
            self.monster.abilities.items() if against in self.words.attacked and own.when != "hit" else ()
        ):
            if each.when == "hit" and (name or "attack") in (each.after or ("attack",)):
                use.riders += (self.use_of(Action(kind="strike", name=other)),)
        return use

    def perform(
        self, scene: Scene, actor: Creature[Self], action: Action, targets: Sequence[Creature]
    ) -> Question | None:
        is_its_own = action.kind == "cast" or (action.kind == "use" and not checks.basic_named(self, action.name))
        if action.kind == "strike" or is_its_own:
            return strikes.strike(scene, actor, self, action, targets)
        return checks.perform(scene, actor, action, targets)
