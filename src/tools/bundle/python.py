"""Bundles a solution with its local modules. Arguments: SOLUTION PROVIDED...

The result is printed as one line of JSON.
Each module's source goes into a table, from which a small importer runs it in its own namespace.
"""

from __future__ import annotations

import ast
import contextlib
import io
import json
import os
import re
import site
import sys
import tokenize
from importlib.machinery import PathFinder
from importlib.util import resolve_name
from typing import Callable, Iterator

IMPORTER: str = """
class _BundledImporter:
    def find_spec(self, name, path=None, target=None):
        if name in _BUNDLED:
            from importlib.machinery import ModuleSpec
            return ModuleSpec(name, self, is_package=_BUNDLED[name][0])
    def create_module(self, spec):
        return None
    def exec_module(self, module):
        module.__file__ = module.__name__.replace(".", "/") + ".py"
        exec(compile(_BUNDLED[module.__name__][1], module.__file__, "exec", 0, True), module.__dict__)
__import__("sys").meta_path.insert(0, _BundledImporter())
"""


def read(path: str) -> str:
    """The text without its declared encoding, since the bundle is UTF-8."""
    with tokenize.open(path) as file:
        lines: list[str] = file.read().split("\n")
    lines[:2] = ["#" if re.match(r"\s*#.*coding[:=]", line) else line for line in lines[:2]]
    return "\n".join(lines).rstrip("\n") + "\n"


def extend_path(path: str, tree: ast.Module, package: str) -> None:
    """Replays a file's changes to `sys.path`, with the imports and assignments before them."""
    # A pattern for the dump of a statement that may change the path.
    change: str = r"id='sys'.{0,20}attr='path'|addsitedir"
    if re.search(r"module='sys', names=\[[^]]*'path'", ast.dump(tree)):
        change += "|id='path'"
    steps: list[ast.stmt] = list(statements(tree.body, change))
    changes: list[int] = [at for at, node in enumerate(steps) if re.search(change, ast.dump(node))]
    names: dict[str, object] = {
        "__name__": "__bundling__",
        "__file__": path,
        "__package__": package,
    }
    bindings: tuple[type, ...] = (ast.Import, ast.ImportFrom, ast.Assign, ast.AnnAssign)
    for at, node in enumerate(steps[: max(changes, default=-1) + 1]):
        if at in changes or isinstance(node, bindings):
            # A statement may need one that was skipped. If that matters, the bundle's check fails.
            with contextlib.suppress(Exception):
                exec(compile(ast.Module([node], []), path, "exec"), names)


def statements(body: list[ast.stmt], change: str) -> Iterator[ast.stmt]:
    """Top-level statements, and those of functions, classes and main blocks that match `change`."""
    for node in body:
        if isinstance(node, (ast.FunctionDef, ast.ClassDef)) or (
            isinstance(node, ast.If) and "__main__" in ast.dump(node.test)
        ):
            if re.search(change, ast.dump(node)):
                yield from statements(node.body, change)
        else:
            yield node


def imports(tree: ast.Module, package: str) -> Iterator[str]:
    depth: int = len(package.split(".")) if package else 0
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.level <= depth:
            parent: str = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{parent}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Call) and node.args:
            name: object = getattr(node.args[0], "value", None)
            if isinstance(name, str) and re.search("import_module|__import__", ast.dump(node.func)):
                yield name


class Library:
    def __init__(self, provided: list[str]) -> None:
        self.provided: list[str] = provided
        # For each module name: the folders of its submodules, if it is a package, and its text.
        self.modules: dict[str, tuple[list[str] | None, str]] = {}
        self.sources: list[str] = []
        # The location of each provided library that is imported.
        self.left_out: dict[str, str] = {}

    def scan(self, path: str, text: str, package: str) -> None:
        self.sources.append(os.path.realpath(path))
        tree: ast.Module = ast.parse(text, path)
        extend_path(path, tree, package)
        for name in list(imports(tree, package)):
            self.add(name)

    def add(self, name: str) -> None:
        parent, _, last = name.rpartition(".")
        if parent:
            self.add(parent)
        folders: list[str] | None = self.modules.get(parent, (None, ""))[0] if parent else sys.path
        if name in self.modules or name in sys.builtin_module_names or not folders:
            return
        if last == "*":
            # A star import loads the submodules that `__all__` names.
            for word in re.findall(r"""["'](\w+)["']""", self.modules[parent][1]):
                self.add(f"{parent}.{word}")
            return
        spec = PathFinder.find_spec(last, folders)
        if spec is None:
            return
        package_folders: list[str] | None = list(spec.submodule_search_locations or ()) or None
        # A namespace package has no file.
        origin: str = spec.origin or ""
        location: str = package_folders[0] if package_folders else origin
        if name in self.provided:
            self.left_out[name] = location
        elif not is_installed(location) and (package_folders or location.endswith(".py")):
            text: str = read(origin) if spec.has_location else ""
            self.modules[name] = (package_folders, text)
            if text:
                self.scan(origin, text, name if package_folders else parent)


def is_installed(path: str) -> bool:
    homes: list[str] = [os.path.dirname(os.__file__), site.getusersitepackages()]
    homes += site.getsitepackages()
    return any(path.startswith(home + os.sep) for home in homes) or "lib_pypy" in path


def minify(text: str) -> str:
    lines: list[str] = text.split("\n")
    blank_rows: set[int] = set()
    for token in tokenize.generate_tokens(io.StringIO(text).readline):
        row, column = token.start
        if token.type == tokenize.COMMENT:
            lines[row - 1] = lines[row - 1][:column].rstrip()
        elif token.type == tokenize.NL and not lines[row - 1].strip():
            blank_rows.add(row)
    return "\n".join(line for row, line in enumerate(lines, 1) if row not in blank_rows)


def literal(text: str) -> str:
    for quote in ("'''", '"""'):
        if quote not in text and "\0" not in text:
            return f"r{quote}{text}{quote}"
    return repr(text)


def emit(main: str, library: Library, transform: Callable[[str], str]) -> str:
    main = transform(main)
    if not library.modules:
        return main
    rows: list[str] = [
        f"{name!r}: ({bool(package_folders)}, {literal(transform(text))}),\n"
        for name, (package_folders, text) in library.modules.items()
    ]
    # Nothing may come before an import from `__future__`.
    futures: list[int] = [
        node.end_lineno or node.lineno
        for node in ast.parse(main).body
        if getattr(node, "module", "") == "__future__"
    ]
    lines: list[str] = main.split("\n")
    start: int = max(futures, default=int(main.startswith("#!")))
    prelude: str = "_BUNDLED = {\n" + "".join(rows) + "}" + IMPORTER.rstrip()
    return "\n".join([*lines[:start], prelude, *lines[start:]])


def main() -> None:
    solution, *provided = sys.argv[1:]
    sys.tracebacklimit = 0
    sys.path[0] = os.path.dirname(os.path.realpath(solution))
    library, text = Library(provided), read(solution)
    library.scan(solution, text, "")
    answer: dict[str, object] = {
        "code": emit(text, library, str) if library.modules else None,
        "minified": emit(text, library, minify),
        "sources": library.sources,
        "needs": list(library.left_out),
        "provided": list(library.left_out.values()),
    }
    print("\n" + json.dumps(answer), file=sys.__stdout__)


main()
