"""Plants faults in the rules, one at a time, and counts how many the tests catch. It is a pytest plugin, for Linux.

    uv run pytest -p tests.support.planting --thorough -n0 --trace-lines
    uv run pytest -p tests.support.planting --thorough -n0 --plant rules/engine,rules/games/fifth_edition --sample 300

The first notes which tests run each line. The second changes one operator, number or call inside a function, in a
forked process, and runs that line's tests until one fails. It prints each fault that none caught.
"""

import ast
import copy
import gc
import json
import os
import random
import signal
import time
import types
from collections import Counter, defaultdict
from pathlib import Path

import coverage
import hypothesis
from _pytest.runner import runtestprotocol

from rules.games import all_games
from tests.support import caches, fifth_play

_ROOT = Path(__file__).parents[2]
_NOTES = _ROOT / ".planting"
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
_SWAPS = {
    **{ast.Lt: ast.LtE, ast.LtE: ast.Lt, ast.Gt: ast.GtE, ast.GtE: ast.Gt, ast.Eq: ast.NotEq, ast.NotEq: ast.Eq},
    **{ast.In: ast.NotIn, ast.NotIn: ast.In, ast.Is: ast.IsNot, ast.IsNot: ast.Is, ast.And: ast.Or, ast.Or: ast.And},
    **{ast.Add: ast.Sub, ast.Sub: ast.Add, ast.Mult: ast.Add, ast.FloorDiv: ast.Mult},
}
_OPPOSITES = {"min": "max", "max": "min", "any": "all", "all": "any"}
_CAUGHT, _MISSED, _OUT_OF_TIME = range(3)


def pytest_addoption(parser):
    parser.addoption("--trace-lines", action="store_true", help="note which of these tests run each line of the rules")
    parser.addoption("--plant", help="the files or folders to plant faults in, with commas between")
    parser.addoption("--sample", type=int, help="plant only so many, drawn at random")
    parser.addoption("--seed", type=int, default=0)
    parser.addoption("--seconds", type=float, default=60, help="the processor time to spend on one fault, at most")
    parser.addoption("--again", action="store_true", help="pass over the faults that an earlier run saw caught")


def _faulty(node):
    """The node with a fault in it, or None."""
    wrong = copy.copy(node)
    match node:
        case ast.Compare(ops=[*others, last]) if type(last) in _SWAPS:
            wrong.ops = [*others, _SWAPS[type(last)]()]
        case ast.BinOp(op=op) | ast.BoolOp(op=op) | ast.AugAssign(op=op) if type(op) in _SWAPS:
            wrong.op = _SWAPS[type(op)]()
        case ast.UnaryOp(op=ast.Not() | ast.USub()):
            return node.operand
        case ast.Constant(value=bool() as value):
            wrong.value = not value
        case ast.Constant(value=int() as value):
            wrong.value = value + 1
        case ast.Name(id=name) if name in _OPPOSITES:
            wrong.id = _OPPOSITES[name]
        case ast.Expr(value=ast.Call(func=ast.Attribute(value=ast.Call(func=ast.Name(id="super"))))):
            return None  # Without it the code has no `__class__` cell, and does not fit its function.
        case ast.Expr(value=ast.Call()) | ast.Raise():
            return ast.copy_location(ast.Pass(), node)
        case _:
            return None
    return wrong


class Fault:
    def __init__(self, path, tree, function, statement, node):
        self.path, self.tree, self.function, self.statement, self.node = path, tree, function, statement, node

    def __str__(self):
        was, now = (" ".join(ast.unparse(each).split())[:70] for each in (self.node, _faulty(self.node)))
        return f"{self.path}:{self.node.lineno}:{self.node.col_offset} `{was}` -> `{now}`"

    def plant(self, functions):
        """Gives its live function the faulty code. That spoils the tree, so it is for a forked process."""
        wrong = _faulty(self.node)
        self.node.__class__, self.node.__dict__ = type(wrong), vars(wrong)
        first = min(each.lineno for each in (self.function, *self.function.decorator_list))
        codes = [compile(self.tree, str(_ROOT / self.path), "exec")]
        for code in codes:
            codes += [each for each in code.co_consts if isinstance(each, types.CodeType)]
        code = next(each for each in codes if (each.co_name, each.co_firstlineno) == (self.function.name, first))
        for live in functions[code.co_filename, code.co_name, first]:
            live.__code__ = code


def _faults_in(path):
    tree = ast.parse((_ROOT / path).read_text(encoding="utf-8"))
    members = [member for each in tree.body if isinstance(each, ast.ClassDef) for member in each.body]
    for function in (each for each in (*tree.body, *members) if isinstance(each, _FUNCTIONS)):
        waiting = [(each, each) for each in function.body if not isinstance(each, ast.Assert)]
        for statement, node in waiting:
            if _faulty(node):
                yield Fault(path, tree, function, statement, node)
            inner = (each for each in ast.iter_child_nodes(node) if not isinstance(each, ast.Assert))
            waiting += [(each if isinstance(each, ast.stmt) else statement, each) for each in inner]


def _read_the_books():
    """Returns the caches, which would hide a line from every test but the first."""
    for game in all_games().values():
        game.book.warm()
    return [*caches.our_caches(), fifth_play.hero]


def _trace_lines(items):
    tracer = coverage.Coverage(None, include=f"{_ROOT}/rules/*", config_file=False)
    seconds, others = {}, _read_the_books()
    with tracer.collect():
        for item, following in zip(items, [*items[1:], None], strict=True):
            for each in others:
                each.cache_clear()
            tracer.switch_context(item.nodeid)
            started = time.process_time()
            item.ihook.pytest_runtest_protocol(item=item, nextitem=following)
            seconds[item.nodeid] = time.process_time() - started
    data, lines = tracer.get_data(), defaultdict(lambda: defaultdict(list))
    for path in data.measured_files():
        for line, names in data.contexts_by_lineno(path).items():
            for name in names:
                lines[name][path.removeprefix(f"{_ROOT}/")].append(line)
    _NOTES.mkdir(exist_ok=True)
    rows = (json.dumps([name, each, lines[name]]) for name, each in seconds.items())
    (_NOTES / f"{time.time_ns()}.lines").write_text("\n".join(rows))


def _traced(items):
    """Each test's seconds, and by file and line, the tests that run it."""
    rows = (json.loads(row) for path in sorted(_NOTES.glob("*.lines")) for row in path.read_text().splitlines())
    newest, running = {name: rest for name, *rest in rows if name in items}, defaultdict(list)
    for name, (_, files) in newest.items():
        for path, lines in files.items():
            for line in lines:
                running[path, line].append(name)
    return {name: seconds for name, (seconds, _) in newest.items()}, running


def _try(fault, tests, seconds, functions, most):
    """In a forked process. Returns how it ended, and the test that failed. One that never ends has failed."""
    progress = _NOTES / f"running-{os.getpid()}"
    progress.write_text("")
    if not (child := os.fork()):
        outcome = _MISSED
        try:
            if fault:
                fault.plant(functions)
            for test in tests:
                if time.process_time() > most:
                    outcome = _OUT_OF_TIME
                    break
                progress.write_text(test.nodeid)
                signal.setitimer(signal.ITIMER_PROF, 3 + 5 * seconds[test.nodeid])
                if any(report.failed for report in runtestprotocol(test, log=False)):
                    outcome = _CAUGHT
                    break
        finally:
            os._exit(outcome)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    return _CAUGHT if status < 0 else status, progress.read_text()


def _live_functions():
    gc.unfreeze()
    found = defaultdict(list)
    for each in gc.get_objects():
        if type(each) is types.FunctionType:
            found[each.__code__.co_filename, each.__code__.co_name, each.__code__.co_firstlineno].append(each)
    gc.freeze()
    return found


def pytest_configure(config):
    if config.option.plant:
        config.option.tbstyle = "no"
        hypothesis.settings.load_profile("seeded")
        phases = [hypothesis.Phase.explicit, hypothesis.Phase.generate]
        hypothesis.settings.register_profile("seeded", hypothesis.settings(), phases=phases)


def pytest_runtestloop(session):
    option = session.config.option
    if option.trace_lines:
        _trace_lines(session.items)
        return True
    if not option.plant:
        return None
    places = [_ROOT / each for each in option.plant.split(",")]
    paths = [path for place in places for path in (sorted(place.rglob("*.py")) if place.is_dir() else [place])]
    every = [fault for path in paths for fault in _faults_in(str(path.relative_to(_ROOT)))]
    faults = random.Random(option.seed).sample(every, option.sample) if option.sample else every
    items = {item.nodeid: item for item in session.items}
    seconds, running = _traced(items)
    for each in _read_the_books():
        each.cache_clear()
    functions, catchers, counts, record = _live_functions(), defaultdict(Counter), Counter(), _NOTES / "caught"
    sound = set()
    known = set(record.read_text().splitlines()) if option.again and record.exists() else ()
    for fault in faults:
        names = running[fault.path, fault.node.lineno] or running[fault.path, fault.statement.lineno]
        lucky = catchers[fault.function]
        own = f"/test_{Path(fault.path).name}:"  # The tests that are named for its file are the likeliest to catch it.
        names = sorted(names, key=lambda name: (seconds[name] + 0.02) / (1 + 5 * lucky[name] + 3 * (own in name)))
        outcome, catcher = (_CAUGHT, "") if str(fault) in known else (_MISSED, "")
        if names and outcome != _CAUGHT:
            tests = [items[name] for name in names]
            outcome, catcher = _try(fault, tests, seconds, functions, option.seconds)
            if outcome == _CAUGHT and catcher not in sound:
                assert _try(None, [items[catcher]], seconds, functions, 60)[0] == _MISSED, f"{catcher} always fails"
                sound.add(catcher)
        counts[outcome] += 1
        if outcome == _CAUGHT:
            lucky[catcher] += 1
            with record.open("a") as caught:
                print(fault, file=caught)
        else:
            print(f"{fault} ({'out of time' if outcome == _OUT_OF_TIME else f'{len(names)} tests'})", flush=True)
    print(
        f"Caught {counts[_CAUGHT]} of {len(faults)}, drawn from {len(every)}. {counts[_OUT_OF_TIME]} ran out of time."
    )
    return True
