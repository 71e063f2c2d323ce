# Reads an input on stdin and prints the right answer, however slowly.
# `judge stress`, `add` and `bless` take their expected outputs from it.

from __future__ import annotations

import sys

tokens: list[str] = sys.stdin.read().split()

sys.exit("the brute force is not written yet")
