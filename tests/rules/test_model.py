"""The base of every model copies and compares as pydantic's own methods do."""

import functools

import propcache.api

import sheetsmith.features  # noqa: F401 - so that every model is defined.
from rules.character.model import Health
from rules.content.installed import InstalledPacks
from rules.model import CachingModel, Model
from tests.support.books import BUILT_IN


def kinds_of(base):
    return [kind for each in base.__subclasses__() for kind in (each, *kinds_of(each))]


def test_a_changed_copy_is_what_pydantic_would_make():
    health = Health(damage=3)
    ours, theirs = health.but(temporary=2), health.model_copy(update={"temporary": 2})
    assert ours.__getstate__() == theirs.__getstate__()
    assert ours == Health(damage=3, temporary=2) != health and health.model_fields_set == {"damage"}


def test_no_model_keeps_anything_that_its_copy_or_comparison_would_miss():
    for kind in kinds_of(Model):
        caches = functools.cached_property | propcache.api.cached_property
        assert not any(isinstance(each, caches) for each in vars(kind).values()) or issubclass(kind, CachingModel), kind
        assert not kind.__private_attributes__ and kind.model_config["extra"] != "allow", kind


def test_what_a_model_has_worked_out_does_not_make_it_unequal():
    used, unused = (InstalledPacks(withdrawn={"races": {}}) for _ in range(2))
    used.over(BUILT_IN)
    assert used == unused
