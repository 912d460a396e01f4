"""Taking back the last change to a draft."""

from cogs.building.drafts import WITHDRAWN
from cogs.core import access, actions
from cogs.core.client import Interaction
from cogs.core.replies import File, Reply
from cogs.core.text import bold, escape, lines
from cogs.sheets.advice import advice
from cogs.sheets.embed import scores_block
from db.edit import Edit
from rules.character.lifecycle import for_building
from rules.errors import RuleError


async def undo(interaction: Interaction, character_id: str = "", version: str = "", brief: bool = False) -> Reply:
    """A button passes the version that its change made, so that it undoes no other. The panel is `brief`."""
    meant_id = character_id or (await access.read(interaction)).find().id

    def take_back(edit: Edit) -> Reply:
        roster, step = edit.rosters[interaction.user.id], edit.undo
        entry = roster.get(meant_id)
        draft = for_building(roster.sheet(entry.character))
        if version and not (step and str(step.version) == version):
            raise RuleError(
                "The draft has changed since, so nothing was undone. /character undo takes back the latest change."
            )
        if step is None:
            raise RuleError(f"{entry.name} has no change left to undo.")
        edit.remove_undo()
        if (character := step.undone(draft)) is None:
            text = f"The step before “{escape(step.note)}” is damaged, so it was dropped and nothing was undone."
            return Reply(f"{text} Here is its data.", True, file=File("damaged-step.json", step.data.encode()))
        character = character.but(name=roster.free_name(character.name, entry))
        roster.save(entry, character, f"Undid: {step.note}", undoable=False)
        sheet = roster.sheet(character)
        said = [
            f"Undone for {bold(character.name)}: {escape(step.note)}.",
            WITHDRAWN if entry.status == "submitted" else "",
        ]
        if not brief:
            said += [scores_block(sheet) if character.build.scores else "", advice(sheet)]
        return Reply(lines(*said), private=True)

    return await access.edit_many(interaction, take_back, [interaction.user.id], undo=meant_id)


actions.UNDO(undo)
