"""Finds a kernel's barriers, bounds guards and atomics by their text, and takes each away in turn."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

SIZE = r"(?:n|m|k|count|chunks|listed|dots|width|height|size|RenderSize|MATERIALS|a_rows|lengths\b.*)"
GUARD = re.compile(rf"(?:<|>=) (?:rect\.)?{SIZE}\b|>= (?:stride|gap|1u << level)|me < (?:stride|gap)|day > 0"
                   r"(?!\])|imageSize|onBoard|findChildren|isWhole"
                   r"|^whole$|<= (?:last|count)|me\.[xy] > 0|me >= 1 << level|other < 0")
CHOICE = re.compile(r"(?: = (?:blockSum\()?|return (?!\(uint4)|\(uint4\)\(|^ +(?! |return))"
                    r"((?:[^;?=\n]|>=)+) \?", re.MULTILINE)
BARRIER = re.compile(r"\b(?:barrier|mem_fence|memoryBarrier\w*|\w*MemoryBarrier\w*|Barrier|"
                     r"__sync(?:threads|warp))\(")
ATOMIC = re.compile(r"\b(?:atomic|Interlocked)(Add|Min|Max|Combine|Exchange)\(")
POINTER_ATOMIC = re.compile(r"\batom(?:ic)?_?([aA]dd|inc|max)\(")
CLAMP = re.compile(r"\b(?:clamp|min|max)\(")
CLAMP_LIMIT = re.compile(r"\b(?:last|size|count|n|height)\b|^0$")

# The simulator compiles the other branch.
NVIDIA_ONLY = re.compile(r"(?<=#ifdef GPULAB_OPENCL_NVIDIA).*?(?=#else|#endif)", re.DOTALL)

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
        self.code = NVIDIA_ONLY.sub(lambda branch: re.sub(r".", " ", branch[0]), self.code)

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
                for head in re.finditer(r"^(?:\w+ )+(\w+)\([^;{]*\{$", self.code, re.MULTILINE)]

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
        sides = (source.reach(first, call.start(), [source]), source.reach(call.start(), last, [source]))

        def straddles(finding: Finding, line: int = line, loop: Lines = loop,
                      sides: tuple[Lines, Lines] = sides) -> bool:
            """In a loop, the later access may stand above the barrier, in the next turn."""
            named = [at for access in finding.accesses for file, at in access if file == source.file.name]
            across = all(any(access & side for access in finding.accesses) for side in sides)
            return finding.kind == "race" and (min(named, default=line) < line < max(named, default=line)
                                               or across
                                               or all(access & loop for access in finding.accesses))
        yield Mutant("barrier", line, source.replaced(call.start(), source.closing(call.end() - 1) + 1, ""),
                     straddles)


def shader_atomics(source: Source) -> Iterator[Mutant]:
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


def pointer_atomics(source: Source) -> Iterator[Mutant]:
    for call in POINTER_ATOMIC.finditer(source.code):
        pointer, value = [*source.arguments(call.end() - 1), "1"][:2]
        plain = (f"*{pointer} = max(*{pointer}, {value})" if call[1] == "max"
                 else f"((*{pointer} += {value}) - ({value}))")
        line = source.line(call.start())
        yield Mutant("atomic", line, source.replaced(call.start(), source.closing(call.end() - 1) + 1, plain),
                     touches({(source.file.name, line)}, "race"))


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
            # The rest of the condition may hold the very access that is guarded.
            rest = [" ".join(part.split()) for part in source.code[start:end].split("&&")
                    if "[" in part and not GUARD.search(part)]
            yield mutant(start, end, " && ".join(rest) or "true", source.statement_end(end + 1))
    for choice in CHOICE.finditer(source.code):
        if GUARD.search(choice[1]):
            guards_second = choice[1].endswith("< 0")
            end = source.statement_end(choice.end())
            is_offset = not re.search(r"[\[(]", source.code[choice.end():end])  # It is used further on.
            yield mutant(*choice.span(1), "false" if guards_second else "true",
                         source.function_end(end) if is_offset else end)
    for call in CLAMP.finditer(source.code):
        index, *limits = source.arguments(call.end() - 1)
        if CLAMP_LIMIT.search(limits[-1]):
            yield mutant(call.start(), source.closing(call.end() - 1) + 1, f"({index})",
                         source.function_end(call.start()))


def mutants_of(source: Source, sources: list[Source]) -> list[Mutant]:
    atomics = pointer_atomics if source.file.suffix in (".cl", ".cu", ".cuh") else shader_atomics
    return sorted([*barriers(source), *guards(source, sources), *atomics(source)], key=lambda each: each.line)
