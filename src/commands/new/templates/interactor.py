# Run as `interactor INPUT TOUT ANSWER`. INPUT is the case's .in file, which the solution never
# sees. Stdout goes to the solution, so flush each line, and stdin comes from it.
# Exit with 0 if the solution is right, 1 if it is wrong, and 3 if it cannot be judged.
# What goes to stderr is shown with the verdict.

from __future__ import annotations

import sys
from pathlib import Path
from typing import NoReturn


def say(*words: object) -> None:
    print(*words, flush=True)


def end(status: int, message: str) -> NoReturn:
    print(message, file=sys.stderr)
    sys.exit(status)


secret: list[str] = Path(sys.argv[1]).read_text().split()

end(3, "the interactor is not written yet")
