"""Runs before a bundle under check, so that no folder which it adds to `sys.path` is searched."""

from __future__ import annotations

import sys
from importlib.machinery import ModuleSpec, PathFinder

AT_START: tuple[str, ...] = tuple(folder for folder in sys.path if folder)


class InstalledOnly(PathFinder):
    @classmethod
    def find_spec(
        cls, name: str, path: list[str] | None = None, target: object = None
    ) -> ModuleSpec | None:
        installed: list[str] = [folder for folder in sys.path if str(folder).startswith(AT_START)]
        return PathFinder.find_spec(name, installed if path is None else path, target)


sys.meta_path[sys.meta_path.index(PathFinder)] = InstalledOnly
