"""Runs as `sitecustomize`. Neither a source nor a file beside it may hide a standard module."""

import os
import sys

# Not from `typing`: this runs before the solution, and must not load more modules for it.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from importlib.machinery import ModuleSpec
    from typing import Any

SOURCE: str = os.environ.get("JUDGE_SOURCE", "")
STANDARD: "list[str]" = [
    folder
    for folder in sys.path
    if folder.startswith((sys.base_prefix, sys.base_exec_prefix)) and "-packages" not in folder
]


def finder_for(folder: str) -> "Any":
    for hook in sys.path_hooks:
        try:
            return hook(folder)
        except ImportError:
            pass
    return None


def is_standard(name: str) -> bool:
    return any(finder and finder.find_spec(name) for finder in map(finder_for, STANDARD))


def guard(folder: str) -> None:
    finder: Any = finder_for(folder)
    find: Any = finder.find_spec

    def find_spec(name: str, target: object = None) -> "ModuleSpec | None":
        spec: ModuleSpec | None = find(name, target)
        if spec and "." not in name:
            is_source: bool = os.path.realpath(spec.origin or "") == os.path.realpath(SOURCE)
            return None if is_source or is_standard(name) else spec
        return spec

    finder.find_spec = find_spec
    sys.path_importer_cache[folder] = finder


def run_next_hook() -> None:
    """Runs the `sitecustomize` that this one hides, which a package manager may rely on."""
    own = sys.modules.pop(__name__)
    sys.path.remove(os.path.dirname(__file__))
    try:
        __import__(__name__)
    except ImportError:
        pass
    finally:
        sys.modules.setdefault(__name__, own)


guard(os.path.dirname(SOURCE))
guard(os.path.dirname(os.path.realpath(SOURCE)))
run_next_hook()
