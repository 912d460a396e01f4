import asyncio

import pytest

from db.postgres.engine import Postgres
from db.sqlite.engine import SQLite
from db.store import Store
from tests.db.support import ANA, BO, create


@pytest.fixture(params=["sqlite", "postgres"])
def engine(request, tmp_path):
    if request.param == "postgres":
        return Postgres(request.getfixturevalue("postgres_url"), tmp_path / "sheetsmith.db")
    return SQLite(tmp_path / "sheetsmith.db")


@pytest.fixture
async def store(engine):
    store = Store(engine)
    await store.open()
    await asyncio.gather(store.edit_member(ANA, create("Vex")), store.edit_member(BO, create("Pike")))
    yield store
    await store.close()
