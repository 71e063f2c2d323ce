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
import pkgutil
import re
import site
import sys
import tokenize
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import module_from_spec, resolve_name, spec_from_file_location
from typing import Callable, Iterator, NamedTuple

IMPORTER: str = """
class _BundledImporter:
    def find_spec(self, name, path=None, target=None):
        if name in _BUNDLED:
            from importlib.machinery import ModuleSpec
            return ModuleSpec(name, self, is_package=_BUNDLED[name][0])
    def create_module(self, spec):
        return None
    def exec_module(self, module):
        is_package, text = _BUNDLED[module.__name__]
        module.__file__ = module.__name__.replace(".", "/") + "/__init__" * is_package + ".py"
        exec(compile(text, module.__file__, "exec", 0, True), module.__dict__)
__import__("sys").meta_path.insert(0, _BundledImporter())
"""
IMPORTING_CALL: str = "import_module|__import__|find_spec"


def read(path: str) -> str:
    """The text without its declared encoding, since the bundle is UTF-8."""
    with tokenize.open(path) as file:
        lines: list[str] = file.read().split("\n")
    for at, line in enumerate(lines[:2]):
        if not re.match(r"\s*(#|$)", line):
            break
        lines[at] = "#" if re.search("coding[:=]", line) else line
    return "\n".join(lines).rstrip("\n") + "\n"


def extend_path(path: str, tree: ast.Module, package: str) -> bool:
    """Replays a file's changes to search paths, if any, with the bindings before them."""
    # A pattern for the dump of a statement that may change the path.
    change: str = r"id='sys'.{0,20}attr='path'|addsitedir|attr='__path__'"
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
            # A statement may need one that was skipped. If that matters, a module is not found.
            with contextlib.suppress(Exception):
                exec(compile(ast.Module([node], []), path, "exec"), names)
    return bool(changes)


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


class Import(NamedTuple):
    name: str | None  # `None` if it is computed.
    place: str
    # The name may be no module at all, or the code is ready for it to be missing.
    is_optional: bool
    variable: str = ""  # The variable that holds a computed name.


def imports(node: ast.AST, path: str, package: str, is_optional: bool = False) -> Iterator[Import]:
    """Every import, run or not. Those in a package's `__getattr__` are left to `Library`."""
    place: str = f"{path}, line {getattr(node, 'lineno', 1)}"
    if isinstance(node, ast.Import):
        yield from (Import(alias.name, place, is_optional) for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        with contextlib.suppress(ImportError, ValueError):
            parent: str = resolve_name("." * node.level + (node.module or ""), package)
            yield Import(parent, place, is_optional)
            yield from (Import(f"{parent}.{alias.name}", place, True) for alias in node.names)
    elif isinstance(node, ast.Call) and node.args and re.fullmatch(IMPORTING_CALL, called(node)):
        name: object = getattr(node.args[0], "value", None)
        words: list[str] = strings(ast.Tuple([*node.args[1:], *(k.value for k in node.keywords)]))
        if not isinstance(name, str):
            yield Import(None, place, is_optional, getattr(node.args[0], "id", ""))
        elif name.startswith("."):
            with contextlib.suppress(ImportError, ValueError):
                yield Import(resolve_name(name, (words or [package])[0]), place, is_optional)
        else:
            yield Import(name, place, is_optional or called(node) == "find_spec")
            yield from (Import(f"{name}.{word}", place, True) for word in words)
    is_optional |= isinstance(node, ast.Try) and bool(node.handlers)
    is_optional |= isinstance(node, ast.If) and "TYPE_CHECKING" in ast.dump(node.test)
    # A loop over a list of names that are written out computes nothing.
    items: list[ast.expr] = getattr(getattr(node, "iter", None), "elts", [])
    listed = strings(ast.Tuple(items)) if all(isinstance(it, ast.Constant) for it in items) else []
    for child in ast.iter_child_nodes(node):
        for found in imports(child, path, package, is_optional):
            if listed and found.variable == getattr(getattr(node, "target", None), "id", None):
                yield from (found._replace(name=name, variable="") for name in listed)
            elif found.name or not (package and is_lazy_loader(child)):
                yield found


def called(call: ast.Call) -> str:
    return str(getattr(call.func, "attr", None) or getattr(call.func, "id", ""))


def is_lazy_loader(node: ast.AST) -> bool:
    return isinstance(node, ast.FunctionDef) and node.name == "__getattr__"


def strings(tree: ast.AST) -> list[str]:
    values: list[object] = [getattr(node, "value", None) for node in ast.walk(tree)]
    return [value for value in values if isinstance(value, str)]


class Module(NamedTuple):
    folders: list[str] | None  # Those of its submodules, if it is a package.
    text: str


class Library:
    def __init__(self, provided: list[str]) -> None:
        self.provided: list[str] = provided
        self.modules: dict[str, Module] = {}
        self.sources: list[str] = []
        self.left_out: dict[str, str] = {}  # Where each provided library that is imported is.
        self.imports: list[Import] = []
        # The packages that import a submodule when it is first named, and every word of the code.
        self.lazy_packages: set[str] = set()
        self.words: set[str] = set()
        self.changes_path: bool = False

    def gather(self, solution: str, text: str) -> None:
        self.scan(solution, text, "")
        # One module may widen a search path, or name a lazy module, for another.
        count: int = -1
        while count != len(self.modules):
            count = len(self.modules)
            for name in [found.name for found in self.imports if found.name]:
                self.add(name)
            for package in sorted(self.lazy_packages):
                self.add_mentioned(package)
        for found in self.imports:
            self.check(found)

    def scan(self, path: str, text: str, package: str) -> None:
        self.sources.append(os.path.realpath(path))
        self.words.update(re.findall(r"\w+", text))
        tree: ast.Module = ast.parse(text, path)
        self.changes_path |= extend_path(path, tree, package)
        self.imports += imports(tree, path, package)
        if package and any(map(is_lazy_loader, ast.walk(tree))) and re.search(IMPORTING_CALL, text):
            self.lazy_packages.add(package)
            self.imports += [Import(name, path, True) for name in strings(tree) if is_name(name)]

    def folders(self, package: str) -> list[str]:
        """Where the submodules of a bundled package are, after any change to its `__path__`."""
        listed: list[str] = self.modules.get(package, Module(None, "")).folders or []
        return listed and list(getattr(sys.modules.get(package), "__path__", listed))

    def find(self, name: str) -> ModuleSpec | None:
        parent, _, last = name.rpartition(".")
        if parent:
            return PathFinder.find_spec(last, self.folders(parent))
        return next(filter(None, (finder.find_spec(name, None) for finder in sys.meta_path)), None)

    def add(self, name: str) -> None:
        parent, _, last = name.rpartition(".")
        if parent:
            self.add(parent)
        if last == "*" and self.folders(parent):
            # A star import loads the submodules that `__all__` names.
            for word in filter(is_name, strings(ast.parse(self.modules[parent].text))):
                self.add(f"{parent}.{word}")
        spec: ModuleSpec | None = None if name in self.modules else self.find(name)
        if spec is None:
            return
        folders: list[str] | None = list(spec.submodule_search_locations or ()) or None
        # A namespace package has no file.
        file: str = (spec.origin or "") if spec.has_location else ""
        if name in self.provided:
            self.left_out[name] = folders[0] if folders else file
        elif is_local(spec) and (not file or (file.endswith(".py") and os.path.isfile(file))):
            text: str = read(file) if file else ""
            self.modules[name] = Module(folders, text)
            if folders and "__path__" in text:
                run_package(name, file, folders)
            if file:
                self.scan(file, text, name if folders else parent)

    def add_mentioned(self, package: str) -> None:
        for submodule in pkgutil.iter_modules(self.folders(package)):
            if submodule.name in self.words:
                self.add(f"{package}.{submodule.name}")
                self.add_mentioned(f"{package}.{submodule.name}")

    def check(self, found: Import) -> None:
        """Ends the run if an import may mean a local module that the bundle lacks."""
        if found.name is None:
            local: list[str] = [folder for folder in sys.path if not is_installed(folder)]
            files: list[str] = [f"{module.name}.py" for module in pkgutil.iter_modules(local)]
            if self.modules or set(files) - {os.path.basename(self.sources[0])}:
                sys.exit(
                    f"{found.place}: the module's name is computed, so it cannot be bundled\n"
                    "import each module by a name that is written out"
                )
            return
        if found.name in self.modules or found.name.partition(".")[0] in self.provided:
            return
        # The first part of the name that is not in the bundle.
        parent, name = "", found.name.partition(".")[0]
        while name in self.modules:
            parent, name = name, ".".join(found.name.split(".")[: name.count(".") + 2])
        spec: ModuleSpec | None = self.find(name)
        if spec and is_local(spec):
            sys.exit(
                f"{found.place}: `{name}` is {spec.origin}, which cannot be bundled\n"
                "only a .py file can; name it in `provided` if the online judge has it"
            )
        is_standard: bool = name in getattr(sys, "stdlib_module_names", ()) or name == "__pypy__"
        may_be_local: bool = bool(self.folders(parent)) or (self.changes_path and not parent)
        if not spec and may_be_local and not is_standard and not found.is_optional:
            sys.exit(
                f"{found.place}: the module `{name}` was not found, so it cannot be bundled\n"
                "put its folder on PYTHONPATH, or name it in `provided` if the online judge has it"
            )


def run_package(name: str, file: str, folders: list[str]) -> None:
    """Runs a package's `__init__.py` as far as it goes, to learn its `__path__`."""
    spec = spec_from_file_location(name, file, submodule_search_locations=list(folders))
    if spec and spec.loader and name not in sys.modules:
        sys.modules[name] = module_from_spec(spec)
        with contextlib.suppress(Exception, SystemExit):
            spec.loader.exec_module(sys.modules[name])


def is_name(text: str) -> bool:
    return all(part.isidentifier() for part in text.split("."))


def is_local(spec: ModuleSpec) -> bool:
    file: str | None = spec.origin if spec.has_location else None
    location: str | None = file or next(iter(spec.submodule_search_locations or ()), None)
    return location is not None and not is_installed(location)


def is_installed(path: str) -> bool:
    homes: list[str] = [os.path.dirname(os.__file__), site.getusersitepackages()]
    homes += site.getsitepackages()
    return any((path + os.sep).startswith(home + os.sep) for home in homes) or "lib_pypy" in path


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


def minifies_safely(text: str) -> bool:
    try:
        return ast.dump(ast.parse(minify(text))) == ast.dump(ast.parse(text))
    except (SyntaxError, RecursionError, tokenize.TokenError):
        return False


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
        f"{name!r}: ({bool(folders)}, {literal(transform(text))}),\n"
        for name, (folders, text) in library.modules.items()
    ]
    head, rest = split_head(main)
    return head + "_BUNDLED = {\n" + "".join(rows) + "}" + IMPORTER + rest


def split_head(main: str) -> tuple[str, str]:
    """Splits off what must stay first: `#!`, the docstring and the imports from `__future__`."""
    tree: ast.Module = ast.parse(main)
    count: int = int(ast.get_docstring(tree) is not None)
    count += sum(getattr(node, "module", "") == "__future__" for node in tree.body)
    lines: list[bytes] = main.encode().splitlines(keepends=True)
    row: int = (tree.body[count - 1].end_lineno or 0) if count else int(main.startswith("#!"))
    head: bytes = b"".join(lines[:row])
    # The next statement may follow a semicolon.
    if count and tree.body[count:] and tree.body[count].lineno == row:
        head = b"".join(lines[: row - 1]) + lines[row - 1][: tree.body[count].col_offset]
    text: str = head.decode()
    return text + "\n" * (text[-1:] not in ("", "\n")), main[len(text) :]


def main() -> None:
    solution, *provided = sys.argv[1:]
    sys.tracebacklimit = 0
    sys.path[0] = os.path.dirname(os.path.realpath(solution))
    library, text = Library(provided), read(solution)
    library.gather(solution, text)
    texts: list[str] = [text, *(module.text for module in library.modules.values())]
    answer: dict[str, object] = {
        "code": emit(text, library, str) if library.modules else None,
        "minified": emit(text, library, minify) if all(map(minifies_safely, texts)) else None,
        "sources": library.sources,
        "needs": list(library.left_out),
        "provided": list(library.left_out.values()),
    }
    print("\n" + json.dumps(answer), file=sys.__stdout__)


main()
