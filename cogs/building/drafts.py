"""Building a draft. Commands, buttons and the panel all make their changes through these."""

import random
from collections.abc import Mapping
from dataclasses import dataclass

from cogs.building.switching import way_back
from cogs.core import actions
from cogs.core.controls import Control, Style, button, view
from cogs.core.dice_text import working
from cogs.core.replies import Reply
from cogs.core.text import bold, escape, fit, lines, mention
from cogs.sheets import content
from cogs.sheets.advice import advice, next_step, problem_list
from cogs.sheets.embed import scores_block, sheet_embed
from db.entry import Entry
from db.roster import Roster
from rules.character import ability_rolls, building
from rules.character.lifecycle import for_building
from rules.character.model import AbilityRoll, Character
from rules.character.problems import problems
from rules.character.sheet import Sheet
from rules.content.seeds import Seed
from rules.games import hero_of
from rules.names import count
from rules.scores.attributes import NAMES, Attribute, scores_text

DEFAULT_NAME = "Adventurer"
WITHDRAWN = "That withdraws it from approval: `/character finish` sends it again."


@dataclass(slots=True)
class OpenDraft:
    """A draft being changed: `sheet` is as it stands, and after `save`, as it has become."""

    roster: Roster
    entry: Entry
    sheet: Sheet
    remark: str = ""
    replaced: bool = False

    def save(self, character: Character, note: str, replaces_scores: bool = False) -> None:
        before = self.sheet.character
        if character == before:
            return
        character, dropped = self.sheet.followed(character)
        if self.entry.character.status == "submitted":
            self.remark = WITHDRAWN
        if dropped and character.build.seed in (None, before.build.seed):
            self.replaced = True
            self.remark = lines(f"This drops {fit([*map(escape, dropped)], 400, '; ')}.", self.remark)
        if replaces_scores and before.build.scores:
            self.replaced = True
            self.remark = lines(f"This replaces the old scores ({scores_text(before.build.scores)}).", self.remark)
        self.entry = self.roster.save(self.entry, character, note, undoable=True)
        self.sheet = self.sheet.after(character)

    @property
    def undo(self) -> list[Control]:
        if not self.replaced:
            return []
        return [button("Undo", actions.UNDO.id(self.roster.user_id, self.entry.id, self.entry.version))]

    def reply(self, *said: str) -> Reply:
        sheet = self.sheet
        if self.entry.status == "submitted":  # Nothing changed, so it still waits.
            sheet = sheet.after(self.entry.character)
        text = lines(*said, self.remark, advice(sheet))
        return Reply(text, private=True, view=view(self.undo) if self.replaced else None)


def new_draft(roster: Roster, name: str | None = None) -> Entry:
    given = roster.free_name(DEFAULT_NAME) if name is None else roster.checked_name(name)
    return roster.create(roster.blank(given, default_name=name is None), "Started")


def open_draft(roster: Roster, or_another: bool = False) -> OpenDraft:
    """The active draft, or a first one in this game. `or_another` starts one beside a finished or dead one too."""
    entry = roster.active
    if (
        entry is None
        or roster.is_set_aside(entry)
        or (or_another and (entry.character.health.dead or not entry.character.is_draft))
    ):
        entry = new_draft(roster)
    character = for_building(sheet := roster.sheet(entry.character))
    return OpenDraft(roster, entry, sheet if character is sheet.character else roster.sheet(character))


def sheet_to_price(roster: Roster) -> Sheet:
    """The active draft's, or a blank one: looking at prices starts no draft."""
    active = roster.active
    drafted = active and active.character.is_draft and not roster.is_set_aside(active) and active.character
    return roster.sheet(drafted or roster.blank(DEFAULT_NAME, default_name=True))


def roll_to_assign(roster: Roster, source: str | None) -> AbilityRoll:
    return ability_rolls.totals_to_assign(roster.record, roster.rules, sheet_to_price(roster).build.roll, source)


def buy(roster: Roster, wanted: Mapping[Attribute, int]) -> Reply:
    draft = open_draft(roster)
    table, roll = building.require_table(draft.sheet), draft.sheet.build.roll
    note = "Bought " + ", ".join(f"{NAMES[ability]} {score}" for ability, score in wanted.items())
    draft.save(building.buy(draft.sheet, wanted), note, replaces_scores=roll is not None or len(wanted) == len(NAMES))
    sheet = draft.sheet
    prices = []
    for ability, score in wanted.items():
        cost, final = table.cost(ability, score), sheet.scores[ability]
        price = f"costs {count(cost, 'point')}" if cost >= 0 else f"gives back {count(-cost, 'point')}"
        prices.append(f"**{NAMES[ability]} {score}** {price}" + (f" and makes {final}" if final != score else ""))
    restart = f"Point buy starts afresh; `/assign` returns to {roll.label}." if roll else ""
    spent = f"{bold(sheet.name)}: {content.points(sheet, sheet.points_spent or 0)}."
    return draft.reply(", ".join(prices) + ".", scores_block(sheet), spent, restart)


def assign(roster: Roster, order: str, source: str | None = None) -> Reply:
    draft, roll = open_draft(roster), roll_to_assign(roster, source)
    character = building.assign(draft.sheet, roll, building.order_for(roll, order))
    note = f"Assigned {roll.label}: {scores_text(character.build.scores or ())}"
    draft.save(character, note, replaces_scores=draft.sheet.build.roll != roll)
    return draft.reply(f"{bold(draft.sheet.name)} has {roll.label} arranged so:", scores_block(draft.sheet))


def reroll_label(roster: Roster) -> str:
    left = roster.record.rerolls_left(roster.rules)
    return "Reroll" if left is None else f"Reroll ({left} left)"


def roll_scores(roster: Roster, rng: random.Random, again: bool = False, bare: bool = False) -> Reply:
    """The ability roll, in public. `bare` is a newcomer's plain 4d6."""
    rolled = (ability_rolls.reroll if again else ability_rolls.roll_abilities)(roster.record, roster.rules, rng)
    roll, who = rolled.roll, mention(roster.user_id)
    totals = ", ".join(map(str, roll.totals))
    if rolled.outcomes:
        roster.set_record(rolled.record, f"Ability roll #{roll.number} ({roll.dice}): {totals}")
    was_active, draft = roster.active, open_draft(roster, or_another=True)
    in_order = roster.rules.in_order
    if draft.sheet.build.roll != roll or (in_order and draft.sheet.build.scores != roll.totals):
        draft.save(building.assign(draft.sheet, roll), f"Took roll #{roll.number}", replaces_scores=True)
    if rolled.outcomes:
        said = [f"{who} rolls ability scores for {bold(draft.sheet.name)} (roll #{roll.number})"]
        said += [
            f"`{ability.upper()}` **{outcome.total}** = {working(outcome)}"
            for ability, outcome in zip(NAMES, rolled.outcomes, strict=True)
        ]
        drawn = f", drawn {rolled.tries:,} times to reach {roster.rules.min_total}" if rolled.tries > 1 else ""
        plain = sum(die.value for die in rolled.outcomes[0].dice[:4])
        as_plain = f" As plain 4d6, the first four dice sum to {plain}." if bare else ""
        said.append(f"Total {sum(roll.totals)}{drawn}.{as_plain}")
    else:
        said = [f"{who}'s recorded roll #{roll.number} stands: **{totals}**", scores_block(draft.sheet)]
    onward, page = ("Keep building", "home") if in_order else ("Assign scores", "assign")
    controls = [button(onward, actions.OPEN_PANEL.id(roster.user_id, page), Style.primary), *draft.undo]
    if roster.record.rerolls_left(roster.rules) != 0:
        controls.append(button(reroll_label(roster), actions.REROLL.id(roster.user_id, roll.number)))
    found = problems(draft.sheet)
    hint = "-# Next: put the best totals where you want them, with the button or `/assign dex con wis`."
    if in_order:
        hint = f"-# In this campaign they stay in the order rolled. Next: {next_step(draft.sheet, found)}"
    # What any new character lacks, such as a class, is no fault of the roll's.
    of_any = problems(roster.sheet(roster.blank(DEFAULT_NAME))) if found else []
    said += [draft.remark, problem_list([each for each in found if each not in of_any][:3]), hint]
    return Reply(lines(*said), view=view(controls), then=way_back(roster, was_active))


def panel_button(roster: Roster) -> Control:
    """The way on from a draft's sheet."""
    return button("Edit or finish", actions.OPEN_PANEL.id(roster.user_id, "home"), Style.primary)


def plant(roster: Roster, seed: Seed, name: str | None = None) -> Reply:
    was_active, draft = roster.active, open_draft(roster, or_another=True)
    character = building.plant(draft.sheet, seed)
    if name is not None:
        character = character.but(name=roster.checked_name(name, draft.entry), default_name=False)
    elif character.default_name:
        character = character.but(name=roster.free_name(seed.name, draft.entry))
    before = draft.sheet.character
    draft.save(character, f"Took the {seed.name} seed", replaces_scores=True)
    lost = {
        "skills": before.build.skills not in ((), character.build.skills) or any(before.build.increases),
        "equipment": before.gear != character.gear and any(item.owned < item.quantity for item in before.gear),
    }
    if any(lost.values()):
        what = " and ".join(name for name, gone in lost.items() if gone)
        draft.remark = lines(draft.remark, f"{'It also' if draft.replaced else 'This'} replaces the old {what}.")
        draft.replaced = True
    if any(item.owned for item in before.gear):
        draft.remark = lines(draft.remark, "What was paid for or received stays.")
    text = lines(
        f"{mention(roster.user_id)} takes the {bold(seed.name)} seed. {escape(seed.description)}",
        draft.remark,
        f"-# Next: {next_step(draft.sheet, problems(draft.sheet), sheet_is_shown=True)}",
    )
    controls = view([panel_button(roster), *draft.undo])
    return Reply(text, embed=sheet_embed(hero_of(draft.sheet)), view=controls, then=way_back(roster, was_active))


def set_race(roster: Roster, race: str, custom: bool = False) -> Reply:
    draft = open_draft(roster)
    character = building.set_race(draft.sheet, race, custom)
    name = character.build.race or character.build.custom_race
    draft.save(character, f"Race: {name or 'none'}")
    sheet = draft.sheet
    said = [f"{bold(sheet.name)} now has {f'the race {bold(name)}' if name else 'no race'}."]
    if entry := sheet.book.races.entries.get(name or ""):
        said.append(escape(entry.summary))
    if sheet.racial:
        capped = "" if sheet.racial_added else " (on this table they move the highest score that you can buy)"
        said.append(f"Modifiers: {sheet.race.modifiers_text}{capped}")
    starting = [escape(f"{name} {score}") for name, score in sheet.racial_skills.items()]
    said += [f"Starts with: {fit(starting, 300, ', ')}"] if starting else []
    traits = fit([*map(escape, content.traits(sheet, sheet.race))], 500, " · ")
    return draft.reply(*said, traits, scores_block(sheet) if sheet.build.scores else "")


def rename(roster: Roster, name: str) -> Reply:
    entry = roster.find()
    name = roster.checked_name(name, entry)
    roster.save(entry, entry.character.but(name=name, default_name=False), f"Renamed from {entry.name}")
    return Reply(f"{bold(entry.name)} is now called {bold(name)}.", private=True)
