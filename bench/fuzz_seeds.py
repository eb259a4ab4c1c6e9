#!/usr/bin/env python3
"""Fills a folder with first inputs for one parser's fuzzer, from the project's own lessons and tests."""

import re
import struct
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

from gpu_goals import ROOT


def files(*patterns: str) -> Iterator[bytes]:
    for folder in ("lessons", "assets", "shaders", "bench"):
        for pattern in patterns:
            yield from (file.read_bytes() for file in sorted((ROOT / folder).rglob(pattern)))


def raw_strings(folder: str) -> Iterator[bytes]:
    for file in sorted((ROOT / "tests" / folder).rglob("*.cpp")):
        yield from re.findall(rb'R"\((.*?)\)"', file.read_bytes(), re.DOTALL)


def lessons() -> Iterator[bytes]:
    yield from files("lesson.json")
    yield from (b'{"format": 1, ' + keys + b"}" for keys in raw_strings("engine") if b'"passes"' in keys)


def exports() -> Iterator[bytes]:
    yield from (text for text in raw_strings("engine") if b'"renderpass"' in text)


def expressions() -> Iterator[bytes]:
    for lesson in files("lesson.json"):
        yield from re.findall(rb'"([^"\n]* (?:[-+*/%<>?]|[=!<>]=|&&) [^"\n]*)"', lesson)


def includes() -> Iterator[bytes]:
    yield from (text for text in raw_strings("engine") if b"layout(" in text or b"#iChannel" in text)
    for kernel in files("*.comp", "*.frag", "*.geom", "*.cl"):
        yield (re.sub(rb'#include "\w+\.(glsl|cl)"', b'#include "a.glsl"', kernel)
               + b'\f#pragma once\n#include "b.glsl"\n\f#ifndef B\n#define B\n#include <a.glsl>\n#endif\n')


def hlsl() -> Iterator[bytes]:
    yield from files("*.hlsl")
    for text in (*raw_strings("hlsl"), *raw_strings("graph"),
                 *(text for text in raw_strings("engine") if b"numthreads" in text)):
        whole = b"numthreads" in text or b"[Shader" in text
        yield text if whole else b"RWBuffer<uint> o; [numthreads(1,1,1)] void main() {" + text + b"}"


def tables() -> Iterator[bytes]:
    for text in ("1\n2\n3\n", "x,y,z\n1,2.5,-3e2\n", "Title\n\nsep=;\na;b;c\n1,5;\"2\";3\n", "1\t2\t3\r\n"):
        yield from (text.encode(encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16"))


def arrays() -> Iterator[bytes]:
    for kind in ("'<u4'", "'>f4'", "'<f2'", "'|u1'", "'>i8'", "'|b1'", "[('a', '<f4', (3,)), ('b', '>u2')]"):
        for shape in ("(6,)", "(2, 3)", "(1, 2, 4)", "()"):
            for order in (False, True):
                header = f"{{'descr': {kind}, 'fortran_order': {order}, 'shape': {shape}, }}\n".encode()
                start = struct.pack("<2BI" if order else "<2BH", 2 if order else 1, 0, len(header))
                yield b"\x93NUMPY" + start + header + bytes(range(96))


SEEDS: dict[str, Callable[[], Iterator[bytes]]] = {
    "lesson": lessons, "expression": expressions, "includes": includes, "hlsl": hlsl, "csv": tables,
    "npy": arrays, "shadertoy": exports}

if __name__ == "__main__":
    if len(sys.argv) != 3 or sys.argv[1] not in SEEDS:
        sys.exit(f"usage: fuzz_seeds.py {'|'.join(SEEDS)} FOLDER")
    for number, seed in enumerate(SEEDS[sys.argv[1]]()):
        (Path(sys.argv[2]) / f"seed-{number}").write_bytes(seed)
