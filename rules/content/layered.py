"""A server's entries over the built-in ones, which every server shares."""

from collections.abc import Callable, Collection, Iterator, Mapping
from itertools import chain
from typing import TypeVar

T = TypeVar("T")


class _Layered(Mapping[str, T]):
    """An entry is made when it is first asked for: a parsed one takes ten times the memory of its text."""

    __slots__ = ("_base", "_made", "_make", "_own")

    def __init__(self, base: Mapping[str, T], own: Collection[str], make: Callable[[str], T]) -> None:
        self._base, self._own, self._make = base, own, make
        self._made: dict[str, T] = {}

    def __getitem__(self, name: str) -> T:
        if name not in self._own:
            return self._base[name]
        return self._made[name] if name in self._made else self._made.setdefault(name, self._make(name))

    def __contains__(self, name: object) -> bool:
        return name in self._own or name in self._base

    def __iter__(self) -> Iterator[str]:
        return chain(self._base, (name for name in self._own if name not in self._base))

    def __len__(self) -> int:
        return len(self._base) + sum(name not in self._base for name in self._own)


def layered(base: Mapping[str, T], own: Collection[str], make: Callable[[str], T]) -> Mapping[str, T]:
    return _Layered(base, own, make) if own else base
