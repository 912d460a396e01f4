from string import ascii_lowercase

from rules.engine.outcomes import HitOutcome, PendingHit, Waiting


def test_a_waiting_hits_occasions_are_stored_in_order():
    hit = PendingHit("Fireball", HitOutcome(), occasions=frozenset(ascii_lowercase))
    stored = Waiting(target="m1", hits=(hit,), heading="Defend").model_dump(mode="json")
    assert stored["hits"][0]["occasions"] == list(ascii_lowercase)
