import json
import pickle
import time
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest

from rules import transfer
from rules.character import building, lifecycle
from rules.character.problems import problems
from rules.content import book as book_module
from rules.errors import RuleError
from rules.games import hero_of, sheet_of
from rules.games.swords_and_magic import career as advancing
from tests.support.books import BUILT_IN
from tests.support.making import after, blank, book_with, learn
from tests.support.table import Loaded

NORTH = book_with(
    races={"Trollkin": {"modifiers": {"str": 2}, "bonuses": "+1 natural ac"}},
    skills={"Stealth": {"cost_xr": 3}, "Sailing": {"key_ability": "wis"}},
)


def scored(book):
    return after(blank(book), building.buy, {"str": 12})


def sailor():
    return learn(after(scored(NORTH), building.set_race, "trollkin"), "sailing 4")


def test_two_books_in_one_process_keep_their_own_entries_and_prices():
    assert [learn(scored(book), "stealth 5").xr_spent for book in (BUILT_IN, NORTH, BUILT_IN)] == [5, 15, 5]
    assert (sailor().scores["str"], hero_of(sailor()).profile.defence("ac").total, problems(sailor())) == (14, 1, [])
    with pytest.raises(RuleError, match="no skill called"):
        learn(scored(BUILT_IN), "sailing 4")


def test_a_name_that_the_book_lacks_is_a_problem_and_is_kept():
    imported = transfer.import_character(BUILT_IN, transfer.export_character(sailor()))
    abroad = sheet_of(BUILT_IN, imported)
    assert problems(abroad) == [f"This server's rulebook has no {name}." for name in ("Trollkin", "Sailing")]
    assert (abroad.scores["str"], abroad.score("Sailing"), abroad.xr_spent) == (14, 4, 4)
    bare = sheet_of(BUILT_IN, imported.but(brought=()))
    assert (problems(bare), bare.scores["str"], bare.xr_spent) == (problems(abroad), 12, 4)
    assert sheet_of(NORTH, imported).score("Sailing") == 4


def test_training_keeps_the_cost_that_it_was_paid():
    playing = after(scored(BUILT_IN), lifecycle.finish)
    trained = advancing.train(playing, BUILT_IN.skills.find("stealth"), Loaded(10))
    assert sheet_of(NORTH, trained).xr_spent == 1


def test_a_file_cannot_name_its_own_cost_of_training():
    playing = after(scored(BUILT_IN), lifecycle.finish)
    export = json.loads(
        transfer.export_character(after(playing, advancing.train, BUILT_IN.skills.find("hd"), Loaded(9)))
    )
    export["character"]["career"][0]["cost"] = 0
    assert transfer.summarize(json.dumps(export).encode())["xr_spent"] == 2


def test_a_book_reaches_a_worker_process():
    assert pickle.loads(pickle.dumps(BUILT_IN)) is BUILT_IN
    assert pickle.loads(pickle.dumps(NORTH)).skills.find("stealth").cost == 3


def test_threads_that_ask_for_a_book_at_once_read_it_once(monkeypatch, tmp_path):
    readings, together = [], Barrier(4)

    def read_slowly(folder):
        readings.append(folder)
        time.sleep(0.02)
        return BUILT_IN.pack

    def ask(_):
        together.wait()
        return book_module.built_in_book("unread", tmp_path)

    monkeypatch.setattr(book_module, "_read", {})
    monkeypatch.setattr(book_module, "read_built_in", read_slowly)
    with ThreadPoolExecutor(4) as threads:
        assert len(set(threads.map(ask, range(4)))) == 1
    assert readings == [tmp_path]
