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
from importlib.util import module_from_spec, spec_from_file_location
from typing import Callable, NamedTuple

from bundler_imports import IMPORTING_CALL, File, Import, is_lazy_loader, strings
from bundler_paths import SearchPath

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


def read(path: str) -> str:
    """The text without its declared encoding, since the bundle is UTF-8."""
    with tokenize.open(path) as file:
        lines: list[str] = file.read().split("\n")
    for at, line in enumerate(lines[:2]):
        if not re.match(r"\s*(#|$)", line):
            break
        lines[at] = "#" if re.search("coding[:=]", line) else line
    return "\n".join(lines).rstrip("\n") + "\n"


class Module(NamedTuple):
    folders: list[str] | None  # Those of its submodules, if it is a package.
    text: str


class Library:
    def __init__(self, provided: list[str]) -> None:
        self.provided: list[str] = provided
        self.modules: dict[str, Module] = {}
        self.sources: list[str] = []
        self.left_out: dict[str, str] = {}  # Where each provided library that is imported is.
        self.path: SearchPath = SearchPath()
        self.imports: list[tuple[Import, int]] = []  # Each with the earliest time that it may run.
        # A module that a function imports may run as early as that function, with its own imports.
        self.deferred_since: int = sys.maxsize
        self.top_level: dict[str, ModuleSpec] = {}  # What each name was found to mean.
        # The packages that import a submodule when it is first named, and every word of the code.
        self.lazy_packages: set[str] = set()
        self.words: set[str] = set()

    def gather(self, solution: str, text: str) -> None:
        self.scan(solution, text, "")
        # One module may widen a search path, or name a lazy module, for another.
        count: int = -1
        while count != len(self.modules):
            count = len(self.modules)
            for found, since in list(self.imports):
                self.deferred_since = since
                self.follow(found, since)
            for package in sorted(self.lazy_packages):
                self.add_mentioned(package)
        for found, _ in self.imports:
            self.check(found)

    def scan(self, path: str, text: str, package: str) -> None:
        """Follows a file's imports in the order in which Python runs them."""
        self.sources.append(os.path.realpath(path))
        self.words.update(re.findall(r"\w+", text))
        file: File = File(path, text, package)
        refuse_loading_by_path(file)
        for statement, start in self.path.replay(file, is_main=len(self.sources) == 1):
            since: int = min(start, self.deferred_since)
            for found in file.imports(statement):
                self.imports.append((found, since))
                if not found.is_deferred:
                    self.follow(found, since)
        has_loader: bool = any(map(is_lazy_loader, ast.walk(file.tree)))
        if package and has_loader and re.search(IMPORTING_CALL, text):
            self.lazy_packages.add(package)
            for name in filter(is_name, strings(file.tree)):
                self.imports.append((Import(name, path, True, is_deferred=True), self.path.now()))

    def follow(self, found: Import, since: int) -> None:
        """Adds the module of an import that runs at this time or later."""
        if not found.name:
            return
        top: str = found.name.partition(".")[0]
        # Python looks for a name only once.
        if top not in self.top_level:
            specs: list[ModuleSpec] = self.path.find(top, since)
            # A solution may have the name of the module that it is written to test.
            others = [it for it in specs if os.path.realpath(it.origin or "") != self.sources[0]]
            if len(others) > 1 and top not in self.provided:
                sys.exit(
                    f"{found.place}: `{top}` may be {others[0].origin} or {others[1].origin}\n"
                    "rename one, or change `sys.path` and import it outside any function or block"
                )
            if self.path.failed_change and top not in self.provided and any(map(is_local, others)):
                sys.exit(self.unknown_folder(found, top))
            if specs:
                self.top_level[top] = (others or specs)[-1]
        self.add(found.name)

    def folders(self, package: str) -> list[str]:
        """Where the submodules of a bundled package are, after any change to its `__path__`."""
        listed: list[str] = self.modules.get(package, Module(None, "")).folders or []
        return listed and list(getattr(sys.modules.get(package), "__path__", listed))

    def find(self, name: str) -> ModuleSpec | None:
        parent, _, last = name.rpartition(".")
        if parent:
            return PathFinder.find_spec(last, self.folders(parent))
        return self.top_level.get(name)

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
            ever: set[str] = set().union(*self.path.history, *self.path.possible)
            local: list[str] = [folder for folder in ever if not is_installed(str(folder))]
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
        may_be_local: bool = bool(self.folders(parent)) or (self.path.is_changed and not parent)
        if not spec and may_be_local and not is_standard and not found.is_optional:
            sys.exit(
                f"{found.place}: the module `{name}` was not found, so it cannot be bundled\n"
                "put its folder on PYTHONPATH, or name it in `provided` if the online judge has it"
            )
        if not spec and not parent and not is_standard and self.path.failed_change:
            sys.exit(self.unknown_folder(found, name))

    def unknown_folder(self, found: Import, name: str) -> str:
        return (
            f"{found.place}: the module `{name}` may be in a folder that is added at "
            f"{self.path.failed_change}, which cannot be run on its own\n"
            "change `sys.path` outside any function and without calling one of yours, "
            "or put the folder on PYTHONPATH"
        )


def refuse_loading_by_path(file: File) -> None:
    """Ends the run if the file may run another one without importing it."""
    loaders: tuple[str, ...] = ("exec", "run_path", "spec_from_file_location", "SourceFileLoader")
    names: list[str] = [text for text in strings(file.tree) if text.endswith(".py")]
    for node in ast.walk(file.tree):
        if names and isinstance(node, ast.Call) and file.name_of(node.func) in loaders:
            sys.exit(
                f"{file.place(node)}: this may run `{names[0]}`, which cannot be bundled\n"
                "import it as a module"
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
