"""What is said about a freeform character."""

from rules.character.numbers import AC, HP, title
from rules.engine.sheet_text import Line, SheetText
from rules.play import own_rolls


class FreeformText(SheetText):
    def vitals(self) -> list[Line]:
        return [Line("AC", str(self.hero.own(AC).total))] if AC in self.sheet.numbers else []

    def play_advice(self) -> str:
        if self.sheet.max_hp:
            return super().play_advice()
        return (
            "Play with `/check` and `/roll`. Keep your numbers with `/character set`: hp 24, ac 16, stealth dex+prof."
        )

    def number_advice(self, name: str) -> str:
        if title(name) in own_rolls.attack_names(self.hero):
            macro = own_rolls.damage_macro(self.hero, name)
            return f"Roll it with `/attack {name}`. For its damage: `/macro save name:{macro} dice:1d8+str`."
        missing = [each for each in (HP, AC) if each not in self.sheet.numbers]
        return f"Next: set `{missing[0]}`, which a fight needs." if missing else ""
