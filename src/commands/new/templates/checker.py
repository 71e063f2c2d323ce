# Run as `checker INPUT OUTPUT ANSWER`. ANSWER is an empty file if the case has none.
# Exit with 0 if OUTPUT is right, 1 if it is wrong, and 3 if it cannot be judged.
# What goes to stderr is shown with the verdict.

from __future__ import annotations

import sys
from pathlib import Path
from typing import NoReturn


def tokens(path: str) -> list[str]:
    return Path(path).read_text(errors="replace").split()


def end(status: int, message: str) -> NoReturn:
    print(message, file=sys.stderr)
    sys.exit(status)


given, output, answer = map(tokens, sys.argv[1:4])

# As it stands, only the expected answer passes.
if not answer:
    end(3, "there is no answer to compare with")
if output != answer:
    end(1, "the output is not the expected answer")
