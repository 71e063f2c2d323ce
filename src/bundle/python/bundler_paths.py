"""Replays a program's changes to its search paths, and records each value of `sys.path`."""

from __future__ import annotations

import ast
import contextlib
import os
import sys
from importlib.machinery import ModuleSpec
from typing import Iterator

from bundler_imports import File, strings

BINDINGS: tuple[type, ...] = (ast.Import, ast.ImportFrom, ast.Assign, ast.AnnAssign)
DEFINITIONS: tuple[type, ...] = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


class SearchPath:
    def __init__(self) -> None:
        self.history: list[list[str]] = [list(sys.path)]
        # What functions would make of it. Nothing says when they run, or whether they do.
        self.possible: list[list[str]] = []
        self.is_changed: bool = False
        self.failed_change: str = ""  # The place of a change that could not be replayed.
        self.finders = list(sys.meta_path)
        sys.meta_path.insert(0, self)

    def find_spec(self, *_: object, **__: object) -> None:
        """Python calls this at each import, which may be in the midst of a replayed statement."""
        self.now()

    def now(self) -> int:
        """The index of the present value in the history."""
        if sys.path != self.history[-1]:
            self.history.append(list(sys.path))
        return len(self.history) - 1

    def find(self, name: str, since: int) -> list[ModuleSpec]:
        """The different modules that a name has meant since some time, or may mean."""
        specs: dict[object, ModuleSpec] = {}
        self.now()
        present: list[str] = sys.path
        for sys.path in self.history[since:] + self.possible:
            spec = next(
                filter(None, (finder.find_spec(name, None) for finder in self.finders)), None
            )
            if spec and spec.origin is None:
                # The folders of a namespace package would change with `sys.path`.
                spec.submodule_search_locations = list(spec.submodule_search_locations or ())
            if spec:
                specs[spec.origin and os.path.realpath(spec.origin)] = spec
        sys.path = present
        # A folder without `__init__.py` counts only if no module has its name.
        return [spec for spec in specs.values() if spec.origin] or list(specs.values())

    def replay(self, file: File, is_main: bool) -> Iterator[tuple[ast.stmt, int]]:
        """Yields each top-level statement with the time at which it starts. It comes after its
        own changes to the path, and before those of any module that it imports."""
        body: list[ast.stmt] = []
        for node in file.tree.body:
            body += (
                node.body
                if is_main and isinstance(node, ast.If) and is_main_block(node)
                else [node]
            )
        names: dict[str, object] = {
            "__name__": "__bundling__",
            "__file__": file.path,
            "__package__": file.package,
        }
        return self.run(body, file, names)

    def run(
        self, body: list[ast.stmt], file: File, names: dict[str, object]
    ) -> Iterator[tuple[ast.stmt, int]]:
        """Runs the changes among some statements, with the bindings before them."""
        changes: list[int] = changes_among(body, file)
        self.is_changed |= bool(changes)
        for at, node in enumerate(body):
            start: int = self.now()
            if at not in changes:
                yield node, start
                is_needed: bool = isinstance(node, BINDINGS) and at < max(changes, default=0)
                if not (is_needed and execute(node, file, names)):
                    forget(node, names)
                continue
            if isinstance(node, DEFINITIONS) or "__main__" in strings(
                getattr(node, "test", ast.Pass())
            ):
                self.suppose(getattr(node, "body", []), file, names)
            elif not execute(node, file, names):
                self.failed_change = file.place(node)
            yield node, start

    def suppose(self, body: list[ast.stmt], file: File, names: dict[str, object]) -> None:
        """Records what a block would make of the path, and then undoes it."""
        start: int = self.now()
        for _ in self.run(body, file, names):
            pass
        self.now()
        self.possible += self.history[start + 1 :]
        del self.history[start + 1 :]
        sys.path[:] = self.history[start]


def is_main_block(node: ast.If) -> bool:
    is_equality: bool = isinstance(node.test, ast.Compare) and isinstance(node.test.ops[0], ast.Eq)
    return is_equality and "__main__" in strings(node.test) and not node.orelse


def changes_among(body: list[ast.stmt], file: File) -> list[int]:
    """The indices of the statements that may change a search path."""
    path_names: set[str] = set()
    for node in ast.walk(file.tree):
        if isinstance(node, ast.ImportFrom) and node.module == "sys":
            imported = (alias for alias in node.names if alias.name in ("path", "*"))
            path_names.update(alias.asname or "path" for alias in imported)
        elif isinstance(node, ast.Assign) and is_sys_path(node.value, file):
            path_names.update(getattr(target, "id", "?") for target in node.targets)

    def is_change(node: ast.AST) -> bool:
        return (
            is_sys_path(node, file)
            or getattr(node, "id", "") in path_names
            or getattr(node, "attr", "") == "__path__"
            or file.name_of(node) == "addsitedir"
        )

    return [at for at, node in enumerate(body) if any(map(is_change, ast.walk(node)))]


def is_sys_path(node: ast.AST, file: File) -> bool:
    if not isinstance(node, ast.Attribute) or node.attr != "path":
        return False
    return file.name_of(node.value) == "sys" or strings(node.value) == ["sys"]


def execute(node: ast.stmt, file: File, names: dict[str, object]) -> bool:
    """Whether the statement succeeds. It may need one that was skipped."""
    with contextlib.suppress(Exception):
        exec(compile(ast.Module([node], []), file.path, "exec"), names)
        return True
    return False


def forget(node: ast.stmt, names: dict[str, object]) -> None:
    """Drops each name that a skipped statement may change, so that no stale value is used."""
    if isinstance(node, DEFINITIONS):
        names.pop(getattr(node, "name", ""), None)
        return
    for name in ast.walk(node):
        if isinstance(name, ast.Name) and (
            isinstance(name.ctx, ast.Store) or isinstance(names.get(name.id), (list, dict, set))
        ):
            names.pop(name.id, None)
