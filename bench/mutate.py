#!/usr/bin/env python3
"""Removes each barrier, bounds guard and atomic of the shipped solutions, and asks the sanitizer.

A mutant is caught if a finding names the right line. Exits with 1 if one is not, unless SPARED says why.
"""

import argparse
import json
import random
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from gpu_goals import ROOT, Json

# The flags of each lesson's runs. The sizes leave the last group part full, and PHOTO is a small picture.
RUNS: dict[str, list[str]] = {
    "first-kernel": ["n=7 width=37 height=19"],
    "edge-filter": ["--input=source=PHOTO", "--input=source=PHOTO rung=block"],
    "game-of-life": ["--size=37x19 pace=60 wrap=false", "--size=5x5 pace=60 wrap=true radius=8"],
    "reduction": ["n=9001", "n=9001 rung=strided", "n=1003 type=float"],
    "histogram": ["n=5003"],
    "prefix-sum": ["n=1003", "n=40009 rung=tuned groups=3"],
    "matrix-multiply": ["m=37 n=19 k=45 inputs=random", "m=19 n=37 k=45", "m=5 n=37 k=3"],
    "bug-hunt": [f"suspect={name} n=1003"
                 for name in ("pairs", "average", "change", "wettest", "spells", "total")],
    "tile-list": ["--input=photo=PHOTO --frames=2 radius=20",
                  "--input=photo=PHOTO mode=list n=20011 mark=true join=or",
                  "--input=photo=PHOTO mode=list n=1"],
    "graph-records": ["--size=643x363"],
    "graph-rectangles": ["gap=0"],
    "graph-classify": ["--size=75x43 compare=true"],
    "graph-recursion": ["tree_depth=3 cell_depth=2"],
    "graph-sync": ["dots=203"],
    "geometry-amplify": ["n=301 paint=false"],
}

# Mutants that leave no fault to find in these runs: file, text on the line, and why.
SPARED = [
    ("first-kernel/twice.comp", "i >= n", "the lesson leaves room, so that the stray writes can be seen"),
    ("first-kernel/paint.comp", "x >= width", "the lesson leaves room, so that the stray writes can be seen"),
    ("histogram/sort.comp", "place < n", "only matters while the histogram is wrong"),
    ("matrix-multiply/inputs.comp", "min(m, n)", "not an index"),
    ("matrix-multiply/inputs.comp", "p >= k", "chooses a value; the stores have guards of their own"),
    ("matrix-multiply/naive.comp", "row >= m", "the loads and the store have guards of their own"),
    ("prefix-sum/tile.glsl", "tiles_per_group", "the loads and stores have guards of their own"),
    ("prefix-sum/tree.glsl", "count / stride", "prevents an overflow that takes millions of elements"),
    ("reduction/subgroup.comp", "barrier", "does not run on a device without subgroups"),
    ("graph-sync/swarms.hlsl", "i < dots", "i indexes nothing; there would only be more dots"),
    ("tile-list/grow.comp", "slot >= listed", "only a list of more than one row of groups has spare groups"),
    ("tile-list/show.comp", "tile < count", "flags fills a chunk, which is more tiles than a photo here has"),
    ("tile-list/sow.comp", "size.x", "none of the lesson's strokes touches an edge"),
]

SIZE = r"(?:n|m|k|count|chunks|listed|dots|width|height|size|RenderSize|MATERIALS|a_rows|lengths\b.*)"
GUARD = re.compile(rf"(?:<|>=) (?:rect\.)?{SIZE}\b|>= (?:stride|gap|1u << level)|me < (?:stride|gap)|day > 0"
                   r"(?!\])|imageSize|onBoard|findChildren|isWhole")
BARRIER = re.compile(r"\b(?:barrier|memoryBarrier\w*|\w*MemoryBarrier\w*|Barrier)\(")
ATOMIC = re.compile(r"\b(?:atomic|Interlocked)(Add|Min|Max|Combine|Exchange)\(")
CLAMP = re.compile(r"\b(?:clamp|min)\(")
CLAMP_LIMIT = re.compile(r"\b(?:last|size|count|n)\b")

KERNEL_FILES = (".comp", ".glsl", ".hlsl", ".hlsli", ".h")

Lines = set[tuple[str, int]]  # With their files' names.


@dataclass
class Finding:
    kind: str
    accesses: list[Lines]  # Each with its own line, and the one that called it.


@dataclass
class Mutant:
    kind: str
    line: int
    text: str
    is_right: Callable[[Finding], bool]


class Source:
    def __init__(self, file: Path) -> None:
        self.file, self.text = file, file.read_text()
        self.code = re.sub(r"//.*", lambda comment: " " * len(comment[0]), self.text)

    def line(self, at: int) -> int:
        return self.code.count("\n", 0, at) + 1

    def lines(self, start: int, end: int) -> Lines:
        return {(self.file.name, line) for line in range(self.line(start), self.line(end) + 1)}

    def closing(self, at: int) -> int:
        depth = 0
        for i in range(at, len(self.code)):
            depth += (self.code[i] in "([{") - (self.code[i] in ")]}")
            if depth == 0:
                return i
        raise ValueError(f"line {self.line(at)}: a bracket is not closed")

    def arguments(self, at: int) -> list[str]:
        found, start, end = [], at + 1, self.closing(at)
        i = start
        while i <= end:
            if i == end or self.code[i] == ",":
                found.append(" ".join(self.code[start:i].split()))
                start = i + 1
            i = self.closing(i) + 1 if self.code[i] in "([" else i + 1
        return found

    def statement_end(self, at: int) -> int:
        while self.code[at] not in ";{":
            at = self.closing(at) + 1 if self.code[at] == "(" else at + 1
        return at if self.code[at] == ";" else self.closing(at)

    def function_end(self, at: int) -> int:
        return self.code.index("\n}", at)

    def functions(self) -> list[tuple[str, int, int]]:
        """Each with its name, start and end."""
        return [(head[1], head.start(), self.function_end(head.start()))
                for head in re.finditer(r"^\w+ (\w+)\([^;{]*\{$", self.code, re.MULTILINE)]

    def function_around(self, at: int) -> tuple[str, int, int]:
        return next(each for each in self.functions() if each[1] <= at <= each[2])

    def calls(self, name: str) -> list[int]:
        return [call.start(1) for call in re.finditer(rf"^ .*?\b({name})\(", self.code, re.MULTILINE)]

    def reach(self, start: int, end: int, sources: list["Source"]) -> Lines:
        """These lines, and those of the functions that they call."""
        lines = self.lines(start, end)
        for source in sources:
            for name, first, last in source.functions():
                if any(start <= call <= end for call in self.calls(name)):
                    lines |= source.reach(first, last, sources)
        return lines

    def loop_around(self, at: int) -> Lines:
        """The outermost one; empty if there is none."""
        for loop in re.finditer(r"\b(?:for|while) \(", self.code[:at]):
            if (end := self.statement_end(loop.start())) > at:
                return self.lines(loop.start(), end)
        return set()

    def replaced(self, start: int, end: int, new: str) -> str:
        """Keeps the numbers of all lines."""
        return self.text[:start] + new + "\n" * self.code.count("\n", start, end) + self.text[end:]


def touches(lines: Lines, *kinds: str) -> Callable[[Finding], bool]:
    return lambda finding: finding.kind in kinds and any(lines & access for access in finding.accesses)


def barriers(source: Source) -> Iterator[Mutant]:
    for call in BARRIER.finditer(source.code):
        line, loop = source.line(call.start()), source.loop_around(call.start())
        name, first, last = source.function_around(call.start())
        if any(source.loop_around(at) for at in source.calls(name)):
            loop = source.lines(first, last)

        def straddles(finding: Finding, line: int = line, loop: Lines = loop) -> bool:
            """In a loop, the later access may stand above the barrier, in the next turn."""
            named = [at for access in finding.accesses for file, at in access if file == source.file.name]
            return finding.kind == "race" and (min(named, default=line) < line < max(named, default=line)
                                               or all(access & loop for access in finding.accesses))
        yield Mutant("barrier", line, source.replaced(call.start(), source.closing(call.end() - 1) + 1, ""),
                     straddles)


def atomics(source: Source) -> Iterator[Mutant]:
    for call in ATOMIC.finditer(source.code):
        place, value, *result = source.arguments(call.end() - 1)
        if call[1] == "Add":
            plain = f"({place} += {value}) - ({value})"
        elif call[1] == "Exchange":
            plain = f"(mutant_old = {place}, {place} = {value}, mutant_old)"
        else:
            plain = f"{place} = {call[1].lower()}({place}, {value})"
        text = source.replaced(call.start(), source.closing(call.end() - 1) + 1,
                               " = ".join([*result, plain]))
        if call[1] == "Exchange":
            text = text.replace("\n\n", "\nuint mutant_old;\n", 1)
        line = source.line(call.start())
        yield Mutant("atomic", line, text, touches({(source.file.name, line)}, "race"))


def guards(source: Source, sources: list[Source]) -> Iterator[Mutant]:
    def mutant(start: int, end: int, new: str, guarded_end: int) -> Mutant:
        guarded = source.reach(start, guarded_end, sources)
        name, first, _ = source.function_around(start)
        if "(out " in source.code[first:start]:  # The index leaves the function.
            for caller in sources:
                for call in caller.calls(name):
                    guarded |= caller.lines(call, caller.function_end(call))
        # An index that runs on into the next row stays inside its buffer, and shows as a race.
        return Mutant("guard", source.line(start), source.replaced(start, end, new),
                      touches(guarded, "out-of-bounds", "race", "unwritten"))

    for branch in re.finditer(r"\bif \(", source.code):
        start, end = branch.end(), source.closing(branch.end() - 1)
        if not GUARD.search(source.code[start:end]):
            continue
        if re.match(r"\s*return\b", source.code[end + 1:]):
            yield mutant(start, end, "false", source.function_end(start))
        else:
            yield mutant(start, end, "true", source.statement_end(end + 1))
    for choice in re.finditer(r"(?: = |return )([^;?=\n]+) \?", source.code):
        if GUARD.search(choice[1]):
            yield mutant(*choice.span(1), "true", source.statement_end(choice.end()))
    for call in CLAMP.finditer(source.code):
        index, *limits = source.arguments(call.end() - 1)
        if CLAMP_LIMIT.search(limits[-1]):
            yield mutant(call.start(), source.closing(call.end() - 1) + 1, f"({index})",
                         source.function_end(call.start()))


def finding_of(entry: Json) -> Finding:
    accesses = [{(Path(each["file"]).name, each["line"])} for each in entry["accesses"]]
    # The message tells of the accesses in order, and ", and " starts the second.
    for access, part in zip(accesses, entry["message"].split(", and ")):
        access |= {(name, int(line)) for name, line in re.findall(r"called from ([\w.]+):(\d+)", part)}
    return Finding(entry["kind"], accesses)


class Lesson:
    """A copy with its solution in place."""

    def __init__(self, gpulab: Path, name: str, folder: Path) -> None:
        self.gpulab, self.name, self.folder = gpulab, name, folder / name
        shutil.copytree(ROOT / "lessons" / name, self.folder, ignore=shutil.ignore_patterns("solution"))
        shutil.copytree(ROOT / "lessons" / name / "solution", self.folder, dirs_exist_ok=True)
        self.runs = list(RUNS[name])
        # The command line has no mouse, so its button counts as held.
        for file in [*self.folder.glob("*.json"), *self.folder.glob("*.comp")]:
            file.write_text(file.read_text().replace(" && mouse.down", "").replace("mouse.z > 0 &&", ""))
        numbers = random.Random(1)
        self.photo = folder / "photo.csv"
        self.photo.write_text("".join(",".join(f"{numbers.uniform(0.4, 0.6):.3f}" for _ in range(4 * 19))
                                      + "\n" for _ in range(15)))

    def findings(self, run: str) -> list[Finding]:
        words = [word.replace("PHOTO", str(self.photo)) if word.startswith("--") else f"--set={word}"
                 for word in run.split()]
        done = subprocess.run([self.gpulab, "run", self.folder, "--sanitize", "--json", *words],
                              capture_output=True, text=True)
        report: Json = json.loads(done.stdout or "{}").get("sanitizer", {})
        if done.returncode != 0 and not report.get("findings"):
            sys.exit(f"mutate: {self.name} does not run with {run}:\n{done.stderr}")
        return [finding_of(entry) for entry in report["findings"]]

    def judge(self, file: Path, mutant: Mutant) -> str:
        original, verdict = file.read_text(), "missed"
        file.write_text(mutant.text)
        for run in self.runs:
            found = self.findings(run)
            if any(mutant.is_right(each) for each in found):
                self.runs.sort(key=run.__ne__)  # It is the likeliest to reach the next mutant too.
                verdict = "caught"
                break
            if found:
                verdict = "elsewhere"
        file.write_text(original)
        return verdict

    def verdicts(self) -> Iterator[tuple[str, str]]:
        for run in self.runs:
            if self.findings(run):
                sys.exit(f"mutate: the solution of {self.name} has findings with {run}")
        sources = [Source(file) for file in sorted(self.folder.iterdir()) if file.suffix in KERNEL_FILES]
        for source in sources:
            file = source.file
            for mutant in sorted([*barriers(source), *guards(source, sources), *atomics(source)],
                                 key=lambda each: each.line):
                place, text = f"{self.name}/{file.name}", source.text.splitlines()[mutant.line - 1].strip()
                verdict = self.judge(file, mutant)
                reasons = [why for name, part, why in SPARED if name == place and part in text]
                if verdict == "missed" and reasons:
                    verdict, text = "spared", f"{text}  ({reasons[0]})"
                print(f"{verdict:10}{mutant.kind:8}{place}:{mutant.line}: {text}", flush=True)
                yield mutant.kind, verdict


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lessons", nargs="*", default=list(RUNS), metavar="LESSON", help="by default all")
    parser.add_argument("--gpulab", type=Path, default=ROOT / "build/gpulab")
    options = parser.parse_args()
    counts: Counter[tuple[str, str]] = Counter()
    with tempfile.TemporaryDirectory() as folder:
        for name in options.lessons:
            if name not in RUNS:
                parser.error(f"no runs for {name}; choose from {', '.join(RUNS)}")
            counts.update(Lesson(options.gpulab, name, Path(folder)).verdicts())

    verdicts = ("caught", "elsewhere", "missed", "spared")
    print("\n" + " " * 8 + "".join(f"{verdict:>11}" for verdict in verdicts))
    for kind in ("barrier", "guard", "atomic"):
        print(f"{kind:8}" + "".join(f"{counts[kind, verdict]:11}" for verdict in verdicts))
    return int(any(verdict in ("elsewhere", "missed") for _, verdict in counts))


if __name__ == "__main__":
    sys.exit(main())
