"""What an ability does to one target, as data. The docstrings become the pack reference."""

from typing import Annotated, Literal, get_args

from pydantic import BeforeValidator, Field

from rules.content.durations import Duration
from rules.content.formulas import Formula
from rules.content.modifiers import Modifiers
from rules.model import Model

Defence = Annotated[str, Field(max_length=30)]
_Figure = Annotated[int, Field(ge=1, le=1000)]
CreatureType = Literal[
    "aberration",
    "animal",
    "beast",
    "celestial",
    "construct",
    "dragon",
    "elemental",
    "fey",
    "fiend",
    "giant",
    "humanoid",
    "magical beast",
    "monstrous humanoid",
    "monstrosity",
    "ooze",
    "outsider",
    "plant",
    "undead",
    "vermin",
]
Size = Literal["fine", "diminutive", "tiny", "small", "medium", "large", "huge", "gargantuan", "colossal"]
SIZES = get_args(Size)
Trigger = Literal[
    "attack",
    "attacked",
    "attacked by another",
    "cast",
    "check",
    "save",
    "dealing damage",
    "damage",
    "healing",
    "a healing spell",
    "round",
    "incapacity",
    "unconsciousness",
    "dropping",
    "its maker's incapacity",
    "its maker's death",
]
SaveMoment = Literal[
    "turn start", "turn end", "turn end or damage", "turn end or another's damage", "damage", "its end"
]
FormScores = Literal["none", "body", "all"]
Occasion = Literal[
    "advantage",
    "bloodied",
    "weapons",
    "a weapon",
    "a bloodied target",
    "a grappled target",
    "a held target",
    "an ally beside",
]
OneOrMore = BeforeValidator(lambda given: given if isinstance(given, list | tuple) else [given])


class DamageSpec(Model):
    """Damage of one type. It can also be written short, as `"2d6 fire"`."""

    dice: Formula
    """How much."""
    type: str = ""
    """Its type, such as `fire`."""
    or_types: tuple[str, ...] = ()
    """For a 5e feature that follows a hit: other types that it may be. It takes whichever hurts its target most."""
    per_tier: Formula | None = None
    """What is added for each tier above the one at which this damage is given."""
    on_miss: Literal["nothing", "half"] = "nothing"
    """What a miss deals."""
    extra: bool = False
    """Whether a critical hit leaves it as it is."""
    only: tuple[CreatureType, ...] = ()
    """The types of creature that take it. Left out: all."""
    when: Occasion | None = None
    """It is dealt only then: when the roll had `advantage`, its user is `bloodied`, with `weapons`, or against such
    a target. `a weapon` leaves out an unarmed strike, and `a held target` is one that its user has grappled."""
    unless: Occasion | None = None
    """It is dealt at all other times."""
    up_to: Size | None = None
    """It is dealt only to creatures of this size or smaller."""


class EffectKeys(Model):
    """What an effect has both in the book and while it is in force."""

    leaves: str = Field("", max_length=100)
    """The condition that its bearer gains when it ends in a fight."""
    ended_by: str = Field("", max_length=80)
    """The label of an action on the panel that ends it, such as `Stand up`."""
    ending_takes: Literal["an action", "an action, and falling prone"] | None = None
    """What that costs its bearer, in 5e."""
    rest: Literal["pause", "respite"] | None = None
    """The rest that ends it."""
    escape: int | None = Field(None, ge=-100, le=1000)
    """The DC of the check that breaks free of it. With 0, the DC of the ability that gave it."""
    escape_by: str = Field("", max_length=30)
    """The skill of that check. Left out: the better of Athletics and Acrobatics."""
    spits_out: tuple[_Figure, _Figure] | None = None
    """For the swallowed: the damage in one turn of theirs that calls for its maker's Con save, and that save's DC. A
    failure frees all whom it has swallowed."""
    room: int = Field(0, ge=0, le=20)
    """How many its maker can have inside at a time, where a Large creature takes all the room. With 0, any number."""
    withers_again: Formula | None = None
    """What its bearer's maximum hit points fall by, each time that it is given again."""
    rises_with: int = Field(0, ge=0, le=1000)
    """The hit points that its bearer has in place of dropping to 0. What it `worsens` to then takes its place."""
    bleeds: Formula | None = None
    """Damage that its bearer takes each round."""
    bleeds_type: str = Field("", max_length=30)
    """The type of that damage."""
    bleeds_as_loss: bool = False
    """Whether that only lowers hit points, and is no damage: temporary ones do not stop it, and it breaks no spell."""
    bleeds_at: Literal["turn start", "turn end", "my turn start", "my turn end", "failed save", "removal"] = (
        "turn start"
    )
    """When its bearer takes it. `my` is its maker's turn, and `removal` is when the action of `ended_by` ends it."""
    keeps_hp: bool = False
    """For one that changes the maximum: whether its end leaves the hit points as they are, up to the old maximum."""
    regains: Formula | None = None
    """The hit points that its bearer regains as each of its turns begins."""
    bolsters: Formula | None = None
    """The temporary hit points that its bearer gains as each of its turns begins."""
    adds: DamageSpec | None = None
    """Damage that is added to each of its bearer's hits."""
    die: Formula | Literal["reroll"] | None = None
    """Its bearer may spend it on a failed d20 test, to add these dice, or to `reroll`."""
    marks: bool = False
    """Whether `adds` is for its maker's hits on its bearer instead."""
    retorts: DamageSpec | None = None
    """Damage for whoever hits its bearer in melee."""
    retorts_within: Annotated[int, Field(ge=0, le=1000)] = 0
    """On a map: the feet beyond which an attacker takes none of that. Left out, there is no limit."""
    control: Literal["charm", "dominate"] | None = None
    """`charm` takes a monster out of the fight until it is harmed, and `dominate` gives it to its maker's side."""
    form_scores: FormScores = "body"
    """Which scores it takes of what it `becomes`: `none`, `all`, or the `body`, which is Str, Dex and Con."""
    form_hp: Literal["gains", "needs"] | None = None
    """It `gains` the hit points of that form, as temporary ones. If it `needs` them, it changes back without them."""
    form_skills: Literal["better", "own", "form"] = "better"
    """In 5e, whose proficiencies in skills and saves it has: its `own`, those of the `form`, or the `better` bonus.
    Only with `better` does it keep its feats and class features, as in Wild Shape."""
    depends_on: str = Field("", max_length=100)
    """One of the conditions that it includes. Whatever `ends` that one ends the others too."""


class EffectSpec(EffectKeys):
    """A condition such as Prone, or the effect that a spell or an ability leaves."""

    name: str = ""
    """Left out, the name of the spell or ability. The name of a condition gives that one, with these keys on top."""
    summary: str = ""
    """A sentence or two, for `/lookup`."""
    aliases: tuple[str, ...] = ()
    """Other names that it can be typed by."""
    modifiers: Modifiers = ()
    """What it changes while it lasts."""
    includes: tuple[str, ...] = ()
    """Conditions that hold for as long as it does."""
    lasts: Duration | None = None
    """Left out, it lasts as long as its spell, or else until it is removed."""
    ends_on: tuple[Trigger, ...] = ()
    """It ends when its bearer makes an `attack`, a `cast`, a `check` or a `save`, is `attacked`, or takes `damage`,
    `healing` or `a healing spell`; with the `round`; with its bearer's `dealing damage`, `incapacity`,
    `unconsciousness` or `dropping` to 0 hit points; or with `its maker's incapacity` or `its maker's death`. With
    `attacked by another` than its maker, that attack gains its `exposure` modifier."""
    until: Literal["its turn starts", "its turn ends", "my turn starts", "my turn ends", "this turn ends"] | None = None
    """In place of `lasts`: the next turn of its bearer (`its`), or of whoever made it (`my`); or the turn that
    is under way (`this`)."""
    save: Defence | None = None
    """A defence that its bearer rolls again, against the same number. A success ends it."""
    save_at: SaveMoment = "turn end"
    """When that is rolled. `another's damage` is any but its maker's, and `its end` is for a poison's second save."""
    worsens: Annotated[tuple["EffectSpec", ...], OneOrMore] = ()
    """The effects that take its place when that roll fails. With no `save`, they come when its time runs out."""
    becomes: Annotated[str, Field(max_length=80)] = ""
    """A creature whose form its bearer takes, or `choice` for the one that is chosen."""
    up_to: Size | None = None
    """It takes hold only of creatures of this size or smaller."""
    needs: tuple[str, ...] = ()
    """It does nothing while another effect forbids one of these, such as `actions` or `speed`."""
    makes: Literal["prone", "held", "invisible", "blind", "charmed", "afraid"] | None = None
    """For a condition: its bearer crawls and must stand up, is in a grapple, cannot be seen, cannot see, cannot
    aim anything at whoever gave it, or cannot walk nearer to that one."""
    misses_turn: bool = False
    """Whether its bearer's turn is passed over."""
    lingers: int = 0
    """For a song: the rounds that it goes on for once the singer stops."""
    times: Formula = "1"
    """How many of it are given at once, for one that adds up."""
    adds_up: bool = False
    """Whether a second one adds to the first. Otherwise the stronger of the two stays."""
    deadly_at: int | None = None
    """For one that adds up: how many of it kill."""
    wears_off: bool = False
    """For one that adds up: whether a long rest lifts one of it."""
    drains: Literal["scores", "hit dice"] | None = None
    """With `scores`, it can take a score to 0. With `hit dice`, as many of it as its bearer's Hit Dice are deadly."""
    can_mend: bool = False
    """Whether a respite, or a spell that `mends`, gives back the points that it took."""
    twice: str = ""
    """The condition that a second one turns it into."""
    on_top_of: dict[str, str] = Field(default_factory=dict)
    """For each condition that its bearer may have already, a worse one that holds while both do. The first counts."""
    after_rest: str = ""
    """The condition that it leaves behind when a rest ends it."""
    soaks: Formula | None = None
    """The damage that its resistance or immunity stops before it is spent."""
    soaks_most: int = 1000
    """The upper limit of `soaks`."""
    up_to_hd: int | None = None
    """It takes hold only of creatures with no more Hit Dice than this."""
    from_hd: int = 0
    """It takes hold only of creatures with at least so many Hit Dice."""
    on_caster: bool = False
    """Whether it goes on the caster, and not on the target."""
    on_critical: bool = False
    """Whether it comes only with a critical hit."""
    with_advantage: bool = False
    """Whether it comes only with an attack that had advantage."""
    harmless: bool = False
    """For a condition: whether a player may put it on another's character without asking."""
    follows_from: str = ""
    """For a condition that only hit points bring: the command to use in place of `/effect add`."""


class OutcomeSpec(Model):
    """What happens to one target."""

    damage: Annotated[tuple[DamageSpec, ...], OneOrMore] = ()
    """The damage that it takes."""
    spares: bool = False
    """Whether the damage always leaves 1 hit point."""
    drains: bool = False
    """Whether the caster gains the damage as temporary hit points, up to 10 more than the target had."""
    feeds: Annotated[int, Field(ge=0, le=1000)] = 0
    """The temporary hit points that its user gains."""
    heals_user: Formula | None = None
    """The hit points that its user regains."""
    heals: Formula | None = None
    """The hit points that it regains."""
    hit_dice: int = 0
    """How many of its own Hit Dice it spends to heal, stopping at full health."""
    temporary_hp: Formula | None = None
    """The temporary hit points that it gains."""
    at_least: Annotated[int, Field(ge=0, le=1000)] = 0
    """The least that `heals` or `temporary_hp` comes to."""
    effects: Annotated[tuple[EffectSpec, ...], OneOrMore] = ()
    """The effects that it gains."""
    one_of: tuple[EffectSpec, ...] = ()
    """Effects of which it gains one, at random. One that is listed twice is twice as likely."""
    ends: tuple[str, ...] = ()
    """Effects and conditions that end. An effect that includes such a condition ends with it, unless it has another
    that does not depend on it. `concentration` breaks that."""
    eases: str = ""
    """A condition that adds up, of which it loses one; or one that it exchanges for its `after_rest`."""
    mends: Formula | None = None
    """The points that its most damaged ability gets back."""
    dispels: int | None = None
    """Ends spells on d20 + casting skill against 10 + twice their tier. This is the most that the skill counts for."""
    dispels_only: tuple[str, ...] = ()
    """The schools whose spells that check can end, and spells that it ends though they cannot be dispelled."""
    stabilizes: bool = False
    """Whether it stops dying."""
    revives: bool | Literal["with its hit dice"] = False
    """Whether it comes back from the dead: with 1 hit point, what `heals` gives, or as many as its Hit Dice."""
    kills: bool = False
    """Whether it dies."""
    drops: bool = False
    """Whether it falls to 0 hit points."""
    if_dropped: "OutcomeSpec | None" = None
    """What follows if the damage takes it to 0 hit points."""
    kills_up_to_hd: int | None = None
    """It dies if it has no more Hit Dice than this."""
    restores: dict[str, Formula] = Field(default_factory=dict)
    """Uses that it gets back, by their pool's name. `action`, `bonus` and `dash` give it more of this turn."""
    leeches: bool | Literal["all"] = False
    """Whether its user regains half of the damage as hit points, or `all` of it."""
    withers: bool | Literal["to 1"] = False
    """Whether the damage also lowers its maximum hit points, until a long rest. At 0 it dies, unless this is `to 1`."""
    drained_type: str = ""
    """The one type of damage that counts for `leeches` and `withers`. Left out: all."""
    pushes: Annotated[int, Field(ge=-500, le=500)] = 0
    """The feet that it is pushed away. A negative number pulls it."""
    pushes_up_to: Size | None = None
    """Only creatures of this size or smaller are pushed or pulled."""
