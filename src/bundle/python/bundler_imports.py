"""Finds the imports in a syntax tree, however they are spelt."""

from __future__ import annotations

import ast
import contextlib
import re
from importlib.util import resolve_name
from typing import Iterator, NamedTuple

IMPORTING_CALL: str = "import_module|__import__|find_spec"


class Import(NamedTuple):
    name: str | None  # `None` if it is computed.
    place: str
    # The name may be no module at all, or the code is ready for it to be missing.
    is_optional: bool
    variable: str = ""  # The variable that holds a computed name.
    is_deferred: bool = False  # It is in a function, so it may run at any later time.


class File:
    def __init__(self, path: str, text: str, package: str) -> None:
        self.path: str = path
        self.package: str = package
        self.tree: ast.Module = ast.parse(text, path)
        # What `import x as y` and `y = x` give another name.
        self.aliases: dict[str, str] = {}
        for node in ast.walk(self.tree):
            if isinstance(node, ast.alias) and node.asname:
                self.aliases[node.asname] = node.name
            elif isinstance(node, ast.Assign):
                name: str = self.name_of(node.value)
                if re.fullmatch(f"{IMPORTING_CALL}|sys|exec|eval", name):
                    self.aliases[getattr(node.targets[0], "id", "?")] = name

    def name_of(self, node: ast.AST) -> str:
        """The last part of a dotted name, or what an alias stands for."""
        if isinstance(node, ast.Name):
            return self.aliases.get(node.id, node.id)
        return node.attr if isinstance(node, ast.Attribute) else ""

    def place(self, node: ast.AST) -> str:
        return f"{self.path}, line {getattr(node, 'lineno', 1)}"

    def imports(self, node: ast.AST, is_optional: bool = False) -> Iterator[Import]:
        """Every import, run or not. Those in a package's `__getattr__` are left to `Library`."""
        yield from self.own_imports(node, is_optional)
        is_optional |= isinstance(node, ast.Try) and bool(node.handlers)
        is_optional |= isinstance(node, ast.If) and "TYPE_CHECKING" in ast.dump(node.test)
        # A loop over a list of names that are written out computes nothing.
        items: list[ast.expr] = getattr(getattr(node, "iter", None), "elts", [])
        is_written_out: bool = all(isinstance(item, ast.Constant) for item in items)
        listed: list[str] = strings(ast.Tuple(items)) if is_written_out else []
        for child in ast.iter_child_nodes(node):
            for found in self.imports(child, is_optional):
                if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)):
                    found = found._replace(is_deferred=True)
                if listed and found.variable == getattr(getattr(node, "target", None), "id", None):
                    yield from (found._replace(name=name, variable="") for name in listed)
                elif found.name or not (self.package and is_lazy_loader(node)):
                    yield found

    def own_imports(self, node: ast.AST, is_optional: bool) -> Iterator[Import]:
        place: str = self.place(node)
        if isinstance(node, ast.Import):
            yield from (Import(alias.name, place, is_optional) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            with contextlib.suppress(ImportError, ValueError):
                parent: str = resolve_name("." * node.level + (node.module or ""), self.package)
                yield Import(parent, place, is_optional)
                yield from (Import(f"{parent}.{alias.name}", place, True) for alias in node.names)
        elif isinstance(node, ast.Call):
            if re.fullmatch(IMPORTING_CALL, self.name_of(node.func)):
                yield from self.called_imports(node, is_optional)
            elif self.name_of(node.func) in ("exec", "eval") and node.args:
                yield from self.executed_imports(node.args[0], is_optional)
            elif any(re.fullmatch(IMPORTING_CALL, self.name_of(given)) for given in node.args):
                yield Import(None, place, is_optional)

    def called_imports(self, call: ast.Call, is_optional: bool) -> Iterator[Import]:
        place: str = self.place(call)
        keywords: list[ast.keyword] = sorted(call.keywords, key=lambda given: given.arg != "name")
        first, *rest = [*call.args, *(given.value for given in keywords)] or [call]
        name: object = getattr(first, "value", None)
        words: list[str] = strings(ast.Tuple(rest))
        if not isinstance(name, str):
            yield Import(None, place, is_optional, getattr(first, "id", ""))
        elif name.startswith("."):
            with contextlib.suppress(ImportError, ValueError):
                yield Import(resolve_name(name, (words or [self.package])[0]), place, is_optional)
        else:
            yield Import(name, place, is_optional or self.name_of(call.func) == "find_spec")
            yield from (Import(f"{name}.{word}", place, True) for word in words)

    def executed_imports(self, code: ast.expr, is_optional: bool) -> Iterator[Import]:
        """Code that is not written in the call may be any string of the file."""
        own: list[str] = strings(code)
        for text in own if isinstance(code, ast.Constant) else strings(self.tree):
            if not re.search(rf"\bimport\b|{IMPORTING_CALL}", text):
                continue
            try:
                inner: File = File(self.path, text.lstrip(" \t"), self.package)
            except (SyntaxError, ValueError):
                if text in own:
                    yield Import(None, self.place(code), is_optional)
                continue
            for found in inner.imports(inner.tree, is_optional or text not in own):
                yield found._replace(place=self.place(code))


def is_lazy_loader(node: ast.AST) -> bool:
    return isinstance(node, ast.FunctionDef) and node.name == "__getattr__"


def strings(tree: ast.AST) -> list[str]:
    values: list[object] = [getattr(node, "value", None) for node in ast.walk(tree)]
    return [value for value in values if isinstance(value, str)]
