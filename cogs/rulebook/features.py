"""The rulebook's classes, subclasses, backgrounds and feats, and the features that they give."""

from collections.abc import Iterator, Mapping
from functools import cache

from cogs.core.text import bold, escape, fit, lines
from rules.content.book import Book
from rules.content.features import CharacterClass, Feature, Subclass
from rules.content.races import Race
from rules.names import fold, listing, squashed
from rules.scores.attributes import ATTRIBUTES

_ROOM = 2500


def features_text(features: Mapping[str, Feature]) -> str:
    """With their summaries, if there is room for those."""
    ordered = sorted(features.items(), key=lambda each: each[1].level)
    names = [bold(name) + (f" (level {each.level})" if each.level > 1 else "") for name, each in ordered]
    texts = [each.described or " or ".join(_options(each)) for _, each in ordered]
    rows = [f"{name} {escape(text)}" for name, text in zip(names, texts, strict=True)]
    return lines(*rows) if len(lines(*rows)) <= _ROOM else fit(names, _ROOM, ", ")


def _gives(feature: Feature) -> str:
    given = [*feature.proficiencies, *feature.feats]
    return lines(
        escape(feature.described),
        _uses(feature),
        f"**Gives** {escape(', '.join(given))}" if given else "",
        f"**Choices** {escape(', '.join(feature.choices))}" if feature.choices else "",
    )


def _uses(feature: Feature) -> str:
    """`**Uses** 2, 3 from level 4 · per day`."""
    if not (feature.use and feature.use.uses):
        return ""
    later = [f"{each.uses} from level {level}" for level, each in sorted(feature.use.tiers.items()) if each.uses]
    first = f"{feature.use.uses.title()} modifier" if feature.use.uses in ATTRIBUTES else feature.use.uses
    return f"**Uses** {escape(', '.join([first.replace('prof', 'proficiency bonus'), *later]))} · per {feature.use.per}"


def _options(feature: Feature) -> dict[str, Feature]:
    return {name: each for spec in feature.choices.values() for name, each in spec.options.items() if each.summary}


def _with_options(feature: Feature) -> str:
    spells = (f"**Level {level}** {escape(', '.join(names))}" for level, names in feature.spells.items())
    return lines(escape(feature.described), _uses(feature), *spells, features_text(_options(feature)))


def _class(entry: CharacterClass) -> str:
    levels = f"**Feats** at levels {listing(map(str, entry.feat_levels))}" if entry.feat_levels else ""
    return lines(
        escape(entry.summary),
        f"**Hit Die** d{entry.hit_die} · **Subclass** at level {entry.subclass_level}",
        levels,
        _gives(entry.start),
        features_text(entry.features),
    )


def entries_named(book: Book, text: str) -> dict[str, str]:
    """By its title, the text of each entry of that name."""
    found = {}
    if entry := book.classes.get(text):
        found[f"{entry.name} (class)"] = _class(entry)
    if subclass := book.subclasses.get(text):
        title = f"{subclass.name} ({subclass.subclass_of} subclass)"
        found[title] = lines(escape(subclass.summary), features_text(subclass.features))
    if background := book.backgrounds.get(text):
        found[f"{background.name} (background)"] = _gives(background)
    if feat := book.feats.get(text):
        needs = [*([f"level {feat.level}"] if feat.level > 1 else []), *feat.prerequisites]
        found[f"{feat.name} (feat: {feat.category})"] = lines(
            _gives(feat), f"**Needs** {escape(listing(needs))}" if needs else ""
        )
    return found or dict(_by_name(book.built_in).get(squashed(text), ("", {}))[1])


def _every_feature(book: Book) -> Iterator[tuple[str, str, str]]:
    """The name, title and text of each feature and its options, and of each feat with brackets in its name."""
    owners: list[CharacterClass | Subclass | Race] = [
        *book.classes.entries.values(),
        *book.subclasses.entries.values(),
        *book.races.entries.values(),
    ]
    for owner in owners:
        for name, feature in owner.features.items():
            where = f"({owner.name}, level {feature.level})"
            for each, entry in ({name: feature} | _options(feature)).items():
                if entry.summary:
                    yield each, f"{each} {where}", _with_options(entry)
    yield from ((name, name, _gives(feat)) for name, feat in book.feats.entries.items() if " (" in name)


@cache
def _by_name(book: Book) -> dict[str, tuple[str, dict[str, str]]]:
    """By its squashed form, a name and the texts under it. `Mystic Arcanum` has those of each `Mystic Arcanum (6)`."""
    found: dict[str, tuple[str, dict[str, str]]] = {}
    for whole, title, text in _every_feature(book):
        for name in (whole, whole.partition(" (")[0]):
            found.setdefault(squashed(name), (name, {}))[1][title] = text
    return found


@cache
def feature_names(book: Book) -> dict[str, str]:
    """For a built-in book: each that can be looked up, with its folded form."""
    return {name: fold(name) for name, _ in _by_name(book).values()}
