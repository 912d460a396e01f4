"""What older releases stored, converted to today's shape: by a migration, or as a file is imported.

Each function changes parsed JSON in place. Given damaged JSON it may raise one of DAMAGED.
"""

import json
from contextlib import suppress
from typing import Any, NamedTuple

from rules.content.book import Book
from rules.games import game_named
from rules.names import MAX_NAME, is_blank, tidy
from rules.scores.attributes import NAMES

Json = dict[str, Any]
DAMAGED = (ValueError, TypeError, LookupError, AttributeError, RecursionError)
SWORDS, FREEFORM = "swords-and-magic", "freeform"
_COMPANION = "Animal Companion"
_MERE_TEXT = " (no bonus)"
_BROUGHT = {"race": ("races", {"modifiers", "speed", "small"}), "seed": ("seeds", {"scores"})}
_SWORDS_KEYS = ("skills", "innate_spells", "weapon_group", "paid", "excused", "requires", "ammunition", "wand_of")
"""A pack's keys that name entries of that game's book. They did nothing in freeform."""


class Server(NamedTuple):
    """The campaign that a row belongs to, as it is stored."""

    settings: Json
    packs: Json

    @property
    def game(self) -> str:
        return str(self.settings.get("game", SWORDS))


def _starting_xr(settings: Json, packs: Json) -> object:
    """As release 2 worked it out: the GM's setting, or else the table's."""
    table = settings.get("table")
    with suppress(*DAMAGED):
        for texts in (packs["replaced"], *packs["packs"].values(), packs["withdrawn"]):
            if text := texts.get("point_buy", {}).get(table):
                return settings.get("xr", json.loads(text).get("defaults", {}).get("xr"))
    return settings.get("xr", 0 if table == "5e" else None)


def campaign_game(settings: Json, server: Server) -> None:
    """A campaign with no XR was freeform."""
    settings["game"] = FREEFORM if _starting_xr(settings, server.packs) == 0 else SWORDS
    if settings.get("xr") == 0:
        del settings["xr"]


def character_to_format_3(character: Json, server: Server) -> None:
    """One that was made with no XR was freeform, unless it has since gained skills. An award alone does not count."""
    rules, career = (character.get("terms") or {}).get("rules"), character.get("career", ())
    has_xr = rules.get("xr") != 0 if rules else server.game == SWORDS
    trained = any(step.get("skill") not in (None, *NAMES.values()) for step in career)
    character["game"] = SWORDS if has_xr or trained else FREEFORM
    if rules:
        rules["game"] = character["game"]
    if character["game"] == FREEFORM:
        _keep_race_and_seed(character)
    for step in career:
        if step["kind"] == "training" and step.get("cost") is None:  # Release 1 did not store it.
            skill = game_named(SWORDS).book.skills.get(step.get("skill") or "")
            step["cost"] = skill.cost if skill else 0
    _stand_ins_to_creatures(character)
    _spell_out(character, "name")
    _spell_out(character.get("build", {}), "custom_race")
    for item in character.get("gear", ()):
        _spell_out(item, "name")
        is_text = not item.pop("as_named", False) and item["name"] not in game_named(SWORDS).book.goods
        if is_text and character["game"] == SWORDS and has_bonus_unworn(game_named(SWORDS).book, item["name"]):
            item["name"] = item["name"][: MAX_NAME - len(_MERE_TEXT)] + _MERE_TEXT


def _stand_ins_to_creatures(character: Json) -> None:
    """Release 2 had one stand-in for every companion and wild shape. Each becomes a wolf."""
    for effect in list(character.get("effects", ()) if character["game"] == SWORDS else ()):
        if effect["name"] == "Wild Shape":
            effect["becomes"] = "Wolf"
        elif effect["name"] == _COMPANION:
            character["effects"].remove(effect)
            wolf = {"key": "0000", "name": "Companion", "kind": "Wolf", "bond": _COMPANION}
            character["companions"] = [wolf | {"health": {"damage": max(effect.get("wounds") or [0])}}]


def _spell_out(holder: Json, key: str) -> None:
    """Release 1 took invisible names."""
    if (name := tidy(holder.get(key) or "")) and is_blank(name):
        holder[key] = f"Unnamed {name.encode().hex()[:24]}"


def has_bonus_unworn(book: Book, name: str) -> bool:
    """A fine weapon, or a tool that always helps. In release 1 such a name was mere text, and it gains nothing now."""
    ware = book.ware(name)
    if ware and (goods := ware.goods):
        return goods.tool and not all(each.when for each in goods.modifiers)
    return bool(ware and (ware.masterwork or ware.title) and ware.weapon)


def drop_as_named(data: object, server: Server | None = None) -> None:
    """From every item, however deep. It is a key of the export alone."""
    if isinstance(data, dict) and isinstance(data.get("as_named"), bool):
        del data["as_named"]
    for each in data.values() if isinstance(data, dict) else data if isinstance(data, list) else ():
        drop_as_named(each)


def _keep_race_and_seed(character: Json) -> None:
    """They came from the other game's book, so the character takes its own copy of what gave it its scores."""
    for field, (section, keys) in _BROUGHT.items():
        if entry := game_named(SWORDS).book.sections[section].get(character.get("build", {}).get(field)):
            text = entry.model_dump_json(include=keys, exclude_unset=True)
            character["brought"] = [*character.get("brought", ()), [section, entry.name, text]]


def _rename(data: Json, **names: str) -> None:
    for old, new in names.items():
        if old in data:
            data[new] = data.pop(old)


def _waiting_hits(waiting: Json, game: str) -> None:
    """For hits that wait for a player, or that wait for a GM's Apply, each beside its target's id."""
    _rename(waiting, blows="hits")
    for each in waiting["hits"]:
        _rename(hit := each if isinstance(each, dict) else each[1], contests="defences", veiled="stats_hidden")
        for due in hit.get("defences", ()):
            due["against"] = game_named(game).book.vocabulary.defence_named(due["against"])


def ticket_to_format_3(ticket: Json, server: Server) -> None:
    drop_as_named(ticket, server)
    if "blows" in ticket:
        _waiting_hits(ticket, server.game)
    if "hazard" in ticket:
        _rename(ticket, hazard="roll")
        _rename(ticket["roll"], harm="damage")


def fight_game(fight: Json, server: Server) -> None:
    fight["game"] = FREEFORM if fight.pop("other_game", False) else SWORDS
    for waiting in fight.get("waiting", {}).values():
        _waiting_hits(waiting, fight["game"])
    _drop_wild_shapes(fight)


def _drop_wild_shapes(fight: Json) -> None:
    """The character takes back its stand-in's turn and hits. A companion's stand-in serves until the fight ends."""
    bonds = {each["id"]: each.get("bound_to") for each in fight.get("combatants", ())}
    makers = {key: bond[0] for key, bond in bonds.items() if bond and bond[1] == "Wild Shape"}
    if makers:
        fight["combatants"] = [each for each in fight["combatants"] if each["id"] not in makers]
        fight["turn"] = makers.get(fight.get("turn"), fight.get("turn"))
        fight["acted"] = [makers.get(key, key) for key in fight.get("acted", ())]
        for waiting in fight.get("waiting", {}).values():
            waiting["target"] = makers.get(waiting["target"], waiting["target"])


def fight_step_game(step: Json, server: Server) -> None:
    fight_game(step["fight"], server)
    drop_as_named(step)


def freeform_monsters(packs: Json, server: Server) -> None:
    """To name a monster Goblin, a freeform pack had to replace the other game's. It keeps that one's figures alone."""
    monsters = packs["replaced"].get("monsters", {}) if server.game == FREEFORM else {}
    for name in monsters.keys() & game_named(SWORDS).book.sections["monsters"].keys():
        whole = json.loads(monsters[name])
        own = {
            key: whole[key]
            for key in ("short_name", "aliases", "cr", "hp", "ac", "damage", "primary_dc")
            if key in whole
        }
        own["attack"] = max(0, whole["attack"] - 11)  # There it is a number to reach, and here a bonus.
        for texts in packs["packs"].values():
            own |= json.loads(texts.get("monsters", {}).get(name, "{}"))
        monsters[name] = json.dumps({key: value for key, value in own.items() if key != "replaces"})


def export_to_format_3(export: Json, game: str) -> None:
    """A draft has no rules of its own, so its summary tells its game. Without one, it is of `game`."""
    if "summary" in export:
        game = FREEFORM if export["summary"].get("xr_total") == 0 else SWORDS
    character_to_format_3(export["character"], Server({"game": game}, {}))
    if export["character"]["game"] == FREEFORM:
        for entries in export.get("homebrew", {}).values():
            for name, keys in entries.items():
                entries[name] = {key: value for key, value in keys.items() if key not in _SWORDS_KEYS}
