"""What is said about a freeform character."""

from rules.character.numbers import AC, HP, title
from rules.engine.sheet_text import Line, SheetText
from rules.games.freeform.character import FreeformCharacter, damage_macro


class FreeformText(SheetText):
    profile: FreeformCharacter

    def vitals(self) -> list[Line]:
        return [Line("AC", str(self.profile.own(AC).total))] if AC in self.sheet.numbers else []

    def play_advice(self) -> str:
        if self.sheet.max_hp:
            return super().play_advice()
        return (
            "Play with `/check` and `/roll`. Keep your numbers with `/character set`: hp 24, ac 16, stealth dex+prof."
        )

    def number_advice(self, name: str) -> str:
        if title(name) in self.profile.attack_names():
            macro = damage_macro(name)
            return f"Roll it with `/attack {name}`. For its damage: `/macro save name:{macro} dice:1d8+str`."
        missing = [each for each in (HP, AC) if each not in self.sheet.numbers]
        return f"Next: set `{missing[0]}`, which a fight needs." if missing else ""
