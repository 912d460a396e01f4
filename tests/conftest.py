import gc
import json
import os
import sys
from zlib import crc32

import pytest
from hypothesis import HealthCheck, settings

# The tests start many processes. Without bytecode, each spends two seconds compiling its libraries.
sys.dont_write_bytecode = False
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
if sys.platform != "win32":
    os.nice(19)  # The bot's workers give way to other processes, and tests that run beside them would starve them.
gc.set_threshold(50_000, 20, 100)
gc.disable()  # Until the tests are collected.
pytest.register_assert_rewrite("tests.support.table")

from cogs.fights import odds  # noqa: E402
from rules.forecast import trials  # noqa: E402
from tests.support import caches, limits, postgres  # noqa: E402
from tests.support.hosting import ANA  # noqa: E402
from tests.support.launch import running  # noqa: E402
from tests.support.standin import StandIn  # noqa: E402
from tests.support.table import open_table  # noqa: E402

_SLOW = (
    *("sheetsmith/", "journeys/", "db/test_postgres", "db/test_copying", "rules/forecast/"),
    *("cogs/maps/", "cogs/sheets/", "cogs/fights/test_odds_command"),
    *("cogs/fifth_edition/", "cogs/privacy/test_secrets"),
    *("cogs/play/test_results", "cogs/play/test_companions", "cogs/play/test_forms_and_summons"),
    "rules/games/fifth_edition/test_everything_plays",
    "rules/games/fifth_edition/test_magic_items.py::test_every_power",
    "rules/games/fifth_edition/test_characters.py::test_any_offered_choices",
    "rules/homebrew/test_packs.py::test_the_built_in_book",
    "rules/scores/test_suggest.py::test_against_brute_force",
    "cogs/building/test_panel.py::test_at_random",
)
"""The folders, files and tests that are marked slow: they start processes, draw pictures or play at length."""
_QUICK = ("journeys/test_first_evening", "journeys/test_access", "cogs/fifth_edition/test_newcomer")

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--postgres", action="store_true", help="need PostgreSQL, and play the journeys on it too")
    parser.addoption("--thorough", action="store_true", help="run the slow tests, and all samples of the random ones")
    parser.addoption("--browser", action="store_true", help="need Chromium, and play the demo in it too")


def pytest_xdist_auto_num_workers(config):
    """A whole run gets a worker a core, and one more, as some tests wait. Tests picked by path or -k run here."""
    return 0 if config.option.file_or_dir or config.option.keyword else min(os.cpu_count() + 1, 8)


def pytest_collection_modifyitems(config, items):
    """Workers get them mixed, so that tests which wait overlap with tests which work. The longest start early."""

    def place(item):
        scale = 0 if "browser_wanted" in item.fixturenames else 0.8 if "tmp_path" in item.fixturenames else 1
        return scale * crc32(item.nodeid.encode())

    for item in items:
        name = item.nodeid.removeprefix("tests/")
        if (name.startswith(_SLOW) and not name.startswith(_QUICK)) or "[postgres" in name:
            item.add_marker(pytest.mark.slow)
    if not (config.option.thorough or config.option.browser or config.option.file_or_dir or config.option.keyword):
        items[:] = [item for item in items if not item.get_closest_marker("slow")]
    if hasattr(config, "workerinput"):
        items.sort(key=place)


def pytest_collection_finish():
    """Or the garbage collector would keep going over all that the libraries hold."""
    caches.freeze()
    gc.enable()


@pytest.fixture(autouse=True)
def _time_limits(request):
    marker = request.node.get_closest_marker("limits")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv(limits.VARIABLE, json.dumps(marker.kwargs if marker else {}))
        limits.apply(patch.setattr)
        yield


@pytest.fixture
def every_trial(monkeypatch):
    """/fight odds plays all its trials, where it would stop at fewer on a slow machine."""
    monkeypatch.setattr(odds, "LAST_SECONDS", limits.PATIENCE_SECONDS)
    monkeypatch.setattr(trials, "_FEWEST_SETTLED", trials.ENOUGH)


@pytest.fixture
def browser_wanted(request):
    if not request.config.option.browser:
        pytest.skip("the demo is played in Chromium only with --browser")


@pytest.fixture
def samples(request):
    """How many of a random test's samples to take."""
    return lambda most: most if request.config.option.thorough else most // 3


@pytest.fixture
def database(tmp_path):
    return tmp_path / "sheetsmith.db"


@pytest.fixture(scope="session")
def postgres_server(request):
    if not postgres.programs():
        (pytest.fail if request.config.option.postgres else pytest.skip)("PostgreSQL's server is not installed")
    with postgres.server() as server:
        yield server


@pytest.fixture
def postgres_url(postgres_server):
    return postgres_server.new_database()


@pytest.fixture
def database_url():
    """None is SQLite."""


@pytest.fixture
async def table(database, database_url):
    """The bot in this process, on SimCord."""
    async with open_table(database, database_url) as table:
        yield table


@pytest.fixture
def gm(table):
    return table.gm


@pytest.fixture
def ana(table):
    return table.ana


@pytest.fixture
def bo(table):
    return table.bo


@pytest.fixture
async def discord():
    """The stand-in for Discord, on loopback."""
    if sys.platform != "linux":
        pytest.skip("tests of the process use Linux's signals, /proc and rlimits")
    async with StandIn(patient=True) as standin:
        yield standin


@pytest.fixture
async def process(discord, tmp_path):
    """The bot in a process of its own, connected to the stand-in."""
    async with running(discord, tmp_path) as started:
        await started.logs("Backed up")  # Until then, the first daily copy is reading the database.
        yield started
    assert "Traceback" not in started.log, started.log


@pytest.fixture
async def saved(discord, process, database):
    """A closed database that holds a rogue."""
    await discord.ask(ANA, "seed", archetype="rogue")
    await process.stop()
    return database
