import ast
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).parent.parent


def test_no_class_name_is_defined_twice_in_the_source():
    files = [file for package in ("sheetsmith", "cogs", "db", "rules") for file in (ROOT / package).rglob("*.py")]
    nodes = (node for file in files for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))))
    defined = Counter(node.name for node in nodes if isinstance(node, ast.ClassDef))
    assert defined["Scene"] and [name for name, times in defined.items() if times > 1] == []
