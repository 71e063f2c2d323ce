"""Runs before a bundle under check, so that no folder which it adds to `sys.path` is searched."""

from __future__ import annotations

import sys
from importlib.machinery import ModuleSpec, PathFinder

# Not from `typing`: this runs before the solution, and must not load more modules for it.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from types import ModuleType

INITIAL_PATH: tuple[str, ...] = tuple(folder for folder in sys.path if folder)


class InstalledOnly(PathFinder):
    @classmethod
    def find_spec(
        cls, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        installed: list[str] = [
            folder for folder in sys.path if str(folder).startswith(INITIAL_PATH)
        ]
        return PathFinder.find_spec(name, installed if path is None else path, target)


sys.meta_path[sys.meta_path.index(PathFinder)] = InstalledOnly
