import ast
from collections import defaultdict
from graphlib import TopologicalSorter

from tests.support.warehouse import ROOT


def test_imports_between_packages_run_one_way():
    used = defaultdict(set)
    for file in (ROOT / "src/clickgate").glob("*/**/*.py"):
        package = file.relative_to(ROOT / "src/clickgate").parts[0]
        for node in ast.walk(ast.parse(file.read_text())):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("clickgate"):
                names = {f"{node.module}.{name.name}".split(".")[1] for name in node.names}
                used[package] |= names - {package}

    TopologicalSorter(used).prepare()
    assert "erasure" not in used["load"] and "load" not in used["kafka"] and "engine" in used["cli"]
