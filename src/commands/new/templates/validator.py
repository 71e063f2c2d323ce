# Reads an input on stdin. Exit with 0 if it is valid, and otherwise with 1 and the reason on
# stderr. `judge stress` and `add` keep no input that it rejects.

from __future__ import annotations

import sys


def require(holds: bool, rule: str) -> None:
    if not holds:
        sys.exit(f"expected {rule}")


tokens: list[str] = sys.stdin.read().split()

require(len(tokens) > 0, "an input that is not empty")
