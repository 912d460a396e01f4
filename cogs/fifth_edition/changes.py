"""Changing a 5e character's build, as a draft or in play. Commands and the panel make their changes through these."""

import random
import re
from dataclasses import dataclass, field

from cogs.building import drafts
from cogs.building.panel_parts import token
from cogs.core import access, actions
from cogs.core.client import Interaction
from cogs.core.controls import ANYONE, Control, Style, button, view
from cogs.core.replies import Reply
from cogs.core.text import bold, clip, escape, fit, lines
from cogs.core.undo import UndoButton
from cogs.fifth_edition import pages
from cogs.sheets import advice
from db.edit import Edit
from db.undo import Restored
from rules.character.lifecycle import for_building, require_unretired
from rules.character.model import WriteIn
from rules.character.problems import problems
from rules.games import hero_of
from rules.games.fifth_edition import building, choosing, options, seeding, typed_picks
from rules.games.fifth_edition.gains import subclass_key
from rules.games.fifth_edition.sheet import FifthSheet, fifth_sheet
from rules.games.fifth_edition.write_ins import described
from rules.names import count


def _undone(interaction: Interaction, edit: Edit, note: str, restored: list[Restored]) -> Reply:
    return Reply(f"↩️ Undone for {bold(restored[0].now.name)}: {escape(note)}.")


_UNDO = UndoButton("build", "actor", _undone)


def waiting(sheet: FifthSheet) -> list[WriteIn]:
    return [each for each in sheet.build.write_ins if not each.approved]


def waiting_mark(sheet: FifthSheet) -> str:
    """It changes when the write-ins that wait for approval do."""
    return token(repr(waiting(sheet)))


def write_ins_text(write_ins: list[WriteIn]) -> str:
    return fit(
        [bold(own.name) + (f" ({escape(does)})" if (does := described(own)) else "") for own in write_ins], 900, "; "
    )


def picks_line(sheet: FifthSheet, key: str) -> str:
    choice = choosing.choice_at(sheet, key)
    left = f" {choice.left} more to pick." if choice.left else ""
    return f"{bold(choice.label)}: {clip(escape(options.picks_text(choice)), 500) or 'none'}.{left}"


@dataclass(slots=True)
class BuildChange:
    """One edit of the active character's build. `sheet` is as it stands, and after `save`, as it has become."""

    edit: Edit
    draft: drafts.OpenDraft
    said: list[str] = field(default_factory=list)
    then: list[Reply] = field(default_factory=list)
    """Public messages that follow the reply."""
    undo: list[Control] = field(default_factory=list)

    @classmethod
    def begin(cls, edit: Edit, user_id: int, in_play: bool = False) -> "BuildChange":
        """`in_play` is for a change that a finished character may make too."""
        roster = edit.rosters[user_id]
        entry = roster.active
        if not in_play or entry is None or entry.character.is_draft or roster.is_set_aside(entry):
            return cls(edit, drafts.open_draft(roster))
        require_unretired(entry.character)
        return cls(edit, drafts.OpenDraft(roster, entry, roster.sheet(entry.character)))

    @property
    def sheet(self) -> FifthSheet:
        return fifth_sheet(self.draft.sheet)

    def save(self, changed: FifthSheet, note: str) -> None:
        draft, before = self.draft, self.sheet
        draft.save(changed.character, note[:300])
        if self.sheet.character == before.character:
            return
        if new := [each for each in waiting(self.sheet) if each not in waiting(before)]:
            self._ask_approval(new)
        if not self.sheet.character.is_draft:
            self.undo = [_UNDO.offer(self.edit, draft.roster.user_id, note[:300])]
        elif not self.undo:
            self.undo = [button("Undo", actions.UNDO.id(draft.roster.user_id, draft.entry.id, draft.entry.version))]

    def _ask_approval(self, new: list[WriteIn]) -> None:
        roster, entry = self.draft.roster, self.draft.entry
        if self.sheet.character.is_draft:
            self.said.append(f"✍️ Written in: {write_ins_text(new)}. A GM approves write-ins when you finish.")
            return
        self.said.append("✍️ A write-in works at once, and is marked until a GM approves it.")
        approve = actions.APPROVE_WRITE_INS.id(ANYONE, roster.user_id, entry.id, waiting_mark(self.sheet))
        text = (
            f"{access.public_name(roster, entry)} writes in {write_ins_text(waiting(self.sheet))}, for a GM to approve."
        )
        self.then.append(
            Reply(text, private=roster.is_npc(entry), view=view([button("Approve", approve, Style.success)]))
        )

    def control_id(self, step: str, page: str = pages.CHOICES) -> str:
        entry = self.draft.entry
        return actions.CHOICES.id(self.draft.roster.user_id, entry.id, entry.version, step, page, "", "")

    def reply(self, private: bool = True) -> Reply:
        """What was done, what is left to choose, and buttons for that."""
        sheet, controls = self.sheet, []
        left = fit([escape(choice.label) for choice in sheet.open_choices], 300, ", ")
        if left:
            controls.append(button("Choose…", self.control_id("go"), Style.primary))
        if left or (sheet.character.is_draft and building.lacks(sheet)):
            controls.append(button("Choose for me", self.control_id("auto")))
        if sheet.levels_due:
            controls.append(button(f"Take level {sheet.level + 1}", self.control_id("level"), Style.primary))
            controls.append(button("Multiclass or roll…", self.control_id("go", pages.LEVEL)))
        text = lines(
            *self.said, self.draft.remark, left and f"**Left to choose:** {left}", f"-# Next: {next_step(sheet)}"
        )
        reply = Reply(text, private=private, view=view([*controls, *self.undo]), then=self.then)
        access.keep_npc_private(self.draft.roster, reply)
        return reply


def next_step(sheet: FifthSheet) -> str:
    if sheet.character.is_draft and (lacking := building.lacks(sheet)):
        ways = {"class": "`/class`", "background": "`/background`", "species": "`/race`"}
        return f"Pick its {lacking[0]} with {ways[lacking[0]]}." if lacking[0] in ways else advice.first_step(sheet)
    if sheet.levels_due:
        return f"Take {count(sheet.levels_due, 'more level')} with `/level`."
    if sheet.open_choices:
        return "Make those choices with the buttons, or with `/choose`."
    found = problems(sheet)
    return lines(advice.next_step(sheet, found), advice.problem_list(found, 300))


def set_class(change: BuildChange, name: str, subclass: str | None = None, custom: bool = False) -> None:
    """With a subclass, a class that the character has keeps its levels."""
    sheet, roster = change.sheet, change.draft.roster
    classes = building.read_classes(sheet, name)
    entry, has_levels = sheet.class_entry(next(iter(classes))), any(classes.values())
    if has_levels or not (subclass and entry.name in sheet.classes):
        for_building(sheet)
        had, sheet = sheet, building.set_levels(sheet, classes) if has_levels else building.set_class(sheet, entry)
        if sheet.character.default_name and sheet.classes != had.classes:
            sheet = sheet.after(sheet.character.but(name=roster.free_name(entry.name, change.draft.entry)))
        if had.level > sheet.level and not has_levels:
            change.said.append(f"It was {escape(had.class_text)}, and starts again at level {sheet.level}.")
    if subclass:
        owner = getattr(sheet.book.subclasses.get(subclass), "subclass_of", "")
        entry = sheet.class_entry(owner) if owner in classes else entry
        sheet = typed_picks.set_subclass(sheet, entry.name, subclass, custom)
    picked = "".join(sheet.build.picks.get(subclass_key(entry.name), ()))
    change.save(
        sheet, f"Class: {sheet.class_text}" if has_levels else f"Class: {entry.name}" + f" ({picked})" * bool(subclass)
    )
    later = (
        f" It takes {bold(picked)} at level {entry.subclass_level}."
        if picked and entry.name not in sheet.gained.subclasses
        else ""
    )
    who = "Your draft" if sheet.character.default_name and sheet.character.is_draft else bold(sheet.name)
    summary = f" {escape(entry.summary)}" if len(sheet.classes) == 1 else ""
    change.said.insert(0, f"{who} is now {bold(change.sheet.class_text)}.{summary}{later}")
    if sheet.character.is_draft and sheet.levels_due and not has_levels and len(sheet.classes) == 1:
        change.said.append(f"To take all its levels at once: `/class {entry.name.lower()} {sheet.level_earned}`")


def set_species(change: BuildChange, name: str, custom: bool = False) -> None:
    sheet = building.set_species(change.sheet, name, custom)
    change.save(sheet, f"Species: {sheet.race_name or 'none'}")
    has = f"the species {bold(sheet.race_name)}" if sheet.race_name else "no species"
    summary = escape(sheet.gained.races[-1].summary) if sheet.gained.races else ""
    change.said.insert(0, f"{bold(sheet.name)} now has {has}. {summary}".strip())


def set_background(change: BuildChange, name: str, boosts: str | None = None) -> None:
    entry = change.sheet.book.backgrounds.find(name)
    sheet = building.set_background(change.sheet, entry)
    key = next(choice.key for choice in sheet.choices if choice.name == "boosts")
    if boosts:
        sheet = choosing.with_picks(sheet, choosing.choice_at(sheet, key), ())
        sheet = typed_picks.answer_typed(sheet, choosing.choice_at(sheet, key), boosts).sheet
    change.save(sheet, f"Background: {entry.name}")
    gives = ", ".join([*entry.feats, *entry.proficiencies])
    said = [f"{bold(sheet.name)} now has the background {bold(entry.name)}. {escape(entry.summary)}"]
    change.said[:0] = [*said, gives and f"It gives {escape(gives)}.", picks_line(change.sheet, key) if boosts else ""]


def answered(change: BuildChange, sheet: FifthSheet, key: str) -> None:
    choice = choosing.choice_at(sheet, key)
    change.save(sheet, f"Chose {choice.label}: {options.picks_text(choice) or 'none'}")
    change.said.insert(0, picks_line(change.sheet, key))


def choose_for_me(change: BuildChange) -> None:
    before = change.sheet
    sheet = choosing.filled(building.with_scores(seeding.with_origins(before)))
    if sheet.character.default_name and sheet.classes and not before.classes:
        sheet = sheet.after(sheet.character.but(name=change.draft.roster.free_name(sheet.build.levels[0])))
    change.save(sheet, "Took the recommended choices")
    had = {choice.key: choice.picks for choice in before.choices}
    made = [picks_line(change.sheet, each.key) for each in change.sheet.choices if each.picks != had.get(each.key, ())]
    parts = [sheet.race_name, sheet.class_text, sheet.build.background] if building.lacks(before) else []
    title = f"{bold(sheet.name)}: {escape(', '.join(filter(None, parts)))}" if parts else ""
    change.said[:0] = [title, fit(made, 900) or ("" if title else "Nothing was left to choose.")]


def _gains(before: FifthSheet, after: FifthSheet) -> list[str]:
    """What a level has brought: features, a better bonus, and more slots or uses."""
    had, was, now = {gain.key for gain in before.features}, hero_of(before).profile.pools, hero_of(after).profile.pools
    new = [gain for gain in after.features if gain.key not in had and gain.name and gain.feature.summary]
    figures = [f"proficiency +{after.proficiency}"] if after.proficiency != before.proficiency else []
    for name, pool in now.items():
        if pool.most != (was[name].most if name in was else 0) and not re.fullmatch(r"d[0-9]+", name):
            level = name.removeprefix("slot ")
            figures.append(count(pool.most, f"level {level} slot") if level != name else f"{name} ×{pool.most}")
    if (pact := after.spellcasting.pact_slots[1]) != before.spellcasting.pact_slots[1]:
        figures.append(f"pact slots of level {pact}")
    features = fit([f"{bold(gain.name)}: {escape(gain.feature.described)}" for gain in new], 800)
    return [features, f"Now: {fit([*map(escape, figures)], 250, ', ')}." if figures else ""]


def take_level(change: BuildChange, class_name: str | None = None, rng: random.Random | None = None) -> None:
    before = change.sheet
    sheet = building.take_level(before, class_name and before.book.classes.find(class_name).name, rng)
    sides, face = sheet.class_entry(sheet.build.levels[-1]).hit_die, sheet.hit_faces[-1]
    earlier, roll = building.hit_roll(before, sheet.level), building.hit_roll(sheet, sheet.level)
    how = f"a fixed {face}"
    if roll and roll.sides == sides:
        how = f"its earlier roll of {face} on a d{sides}" if earlier else f"a roll of {face} on a d{sides}"
    change.save(sheet, f"Level {sheet.level}: {sheet.build.levels[-1]}, with {how}")
    sheet = change.sheet
    hp = hero_of(sheet).max_hp
    change.said[:0] = [
        f"{access.public_name(change.draft.roster, change.draft.entry)} reaches **level {sheet.level}**: "
        f"{escape(sheet.class_text)}. Hit points: **{hp}** ({hp - hero_of(before).max_hp:+}, with {how}).",
        *_gains(before, sheet),
    ]
