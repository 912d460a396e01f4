"""What the project remembers in memory, and a restart loses."""

import functools
import gc
import sys

_PACKAGES = ("sheetsmith", "cogs", "db", "rules")
_CACHE = type(functools.cache(len))
_frozen = []


def _caches():
    return [each for each in gc.get_objects() if type(each) is _CACHE]


def freeze():
    """Takes all that exists so far out of the garbage collector's sight, which is also that of `_caches`."""
    _frozen.extend(_caches())
    gc.freeze()


def our_caches():
    """Every functools cache in the project.

    One round a library's function, such as a model's parser, is ours by the module that holds it.
    """
    modules = [module for name, module in sys.modules.items() if name.partition(".")[0] in _PACKAGES]
    held = {each for module in modules for each in vars(module).values() if type(each) is _CACHE}
    return [each for each in _frozen + _caches() if each in held or each.__module__.partition(".")[0] in _PACKAGES]


def forget_caches():
    """As the end of a process does."""
    for each in our_caches():
        each.cache_clear()
