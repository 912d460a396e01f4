from db import books, entry
from rules.character.model import Character
from tests.support.caches import forget_caches


def test_a_restart_keeps_no_parsed_character_and_no_book():
    def remembered():
        return entry.stored_entry("id", "Vex", "draft", 1, text, passing=True).character, books._cached()

    text = Character(name="Vex").model_dump_json()
    before, again = remembered(), remembered()
    forget_caches()
    for old, kept, new in zip(before, again, remembered(), strict=True):
        assert kept is old and new is not old
