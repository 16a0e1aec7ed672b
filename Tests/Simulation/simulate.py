"""Runs seeded days against the binary in $CARETD, and checks that no edit is lost. See docs/reliability.md."""

import argparse
import difflib
import shutil
import sys
import tempfile
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from textwrap import indent

from day import Breach, Day
from peers import Site, make_repository


def seed_range(text: str) -> range:
    first, _, last = text.partition("-")
    seeds = range(int(first), int(last or first) + 1)
    if not seeds:
        raise ValueError(text)
    return seeds


def difference(old: str, new: str) -> str:
    lines = list(difflib.unified_diff(old.splitlines(), new.splitlines(), n=0, lineterm=""))[2:]
    return "\n".join(line for line in lines if not line.startswith("@@"))


def report(day: Day) -> str:
    sections = {
        "steps": "\n".join(f"{number:2} {step}" for number, step in enumerate(day.log, 1)),
        "text": day.state.text.replace("\n\n", "\n").rstrip(),
        "what the last step did to the text": difference(day.before.text, day.state.text),
        "from the text to the file": difference(day.state.text, day.state.disk),
        "hunks before the last step": "\n".join(map(str, day.before.hunks)),
        "hunks": "\n".join(map(str, day.state.hunks)),
        "excused": "\n".join(f"{edit}: {edit.excuse}" for edit in day.oracle.edits if edit.excuse),
        "standard error": day.site.log.read_text(errors="replace")[-2000:].rstrip(),
    }
    return "".join(f"  {title}:\n{indent(body, '    ')}\n" for title, body in sections.items() if body)


def play(repository: Path, steps: int, seed: int) -> tuple[str, str] | None:
    """Gives a failure and its story, or None."""
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="caretd-day-"))).resolve()
        shutil.copytree(repository, folder / "work")
        day = Day(Site(folder, stack), seed)
        try:
            day.run(steps)
        except Breach as breach:
            return str(breach), report(day)
        except Exception as error:
            return f"stopped: {error!r}", report(day)
    return None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=seed_range, default="1-500", help="one seed, or FIRST-LAST")
    parser.add_argument("--jobs", type=int, default=12, help="seeds at a time; they mostly wait")
    parser.add_argument("--steps", type=int, default=25, help="steps for each seed")
    parser.add_argument("--brief", action="store_true", help="print one line for each failure")
    options = parser.parse_args()
    kinds: Counter[str] = Counter()
    with (
        tempfile.TemporaryDirectory() as repository,
        ProcessPoolExecutor(min(options.jobs, len(options.seeds))) as pool,
    ):
        make_repository(Path(repository))
        results = pool.map(partial(play, Path(repository), options.steps), options.seeds)
        for seed, result in zip(options.seeds, results, strict=True):
            if result:
                failure, story = result
                kinds[failure.partition(":")[0]] += 1
                brief = f"seed {seed}: {failure.splitlines()[0]}"
                print(brief if options.brief else f"seed {seed}: {failure}\n{story}", flush=True)
    summary = "".join(f"; {kind}: {count}" for kind, count in kinds.most_common())
    print(f"{len(options.seeds) - kinds.total()} of {len(options.seeds)} seeds held{summary}")
    return 1 if kinds else 0


if __name__ == "__main__":
    sys.exit(main())
