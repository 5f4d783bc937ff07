"""Runs the command line that this package carries."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from queue import Empty, Queue
from threading import Thread
from typing import Any

PROGRAMS = Path(__file__).parent / "_product/dist/cli"
EXAMPLES = Path(__file__).parent / "_product/examples"
GET_NODE = 'Get it from https://nodejs.org, or by "conda install -c conda-forge nodejs" or "apt install nodejs".'
FAILURE = "bettiscope: "
BAD_INPUT = 2
SCRATCH = "bettiscope-input-"
# Messages name the argument, and not the temporary file that stands for it.
STAND_IN = re.compile(re.escape(os.path.join(tempfile.gettempdir(), SCRATCH)) + r"\w+[\\/](\w+)\.\w+")


class BettiscopeError(RuntimeError):
    """The command failed."""


class UserError(BettiscopeError, ValueError):
    """The input or an option is at fault. The message names the cause and the remedy."""


def flag_of(name: str, given: Any) -> str:
    flag = name.replace("_", "-")
    # NumPy's and PyTorch's scalars and arrays become Python's own.
    value = given.tolist() if hasattr(given, "tolist") and not hasattr(given, "iloc") else given
    if isinstance(value, bool):
        return f"--{flag}" if value else f"--no-{flag}"
    items = value if isinstance(value, list | tuple | range) else [value]
    if not all(isinstance(item, str | int | float | os.PathLike) for item in items):
        remedy = "For a model in memory, use capture" if name == "model" else "Give a name, a number or a list of those"
        raise UserError(f"{name} cannot be a {type(given).__name__}. {remedy}.")
    words = [str(os.fspath(item) if isinstance(item, os.PathLike) else item) for item in items]
    if items is value and any("," in word for word in words):
        raise UserError(f"An item of {name} holds a comma, which parts the items. Leave it out.")
    return f"--{flag}={','.join(words)}"


def node_with(program: str) -> list[str]:
    node = shutil.which("node")
    if node is None:
        raise BettiscopeError(f"Bettiscope runs on Node 22 or later, and there is no node on the path. {GET_NODE}")
    return [node, str(PROGRAMS / program)]


def main() -> None:
    """The `bettiscope` command that pip installs. Where Node can take this process's place, signals reach it."""
    try:
        line = [*node_with("main.js"), *sys.argv[1:]]
    except BettiscopeError as error:
        sys.exit(f"{FAILURE}{error}")
    if os.name == "posix":
        os.execv(line[0], line)
    sys.exit(subprocess.call(line))


def crash(status: int) -> str:
    if status < 0:
        return f"Node was ended by signal {-status}, as when memory runs out. Free some, and repeat the call."
    return f"Node ended with status {status}. If it is older than Node 22, replace it. {GET_NODE}"


def interruptible(stream: Iterable[str]) -> Iterator[str]:
    """On Windows, a notebook's interrupt breaks no blocking read, so a thread does the reading."""
    lines: Queue[str | None] = Queue()

    def read() -> None:
        try:
            for line in stream:
                lines.put(line)
        finally:
            lines.put(None)

    Thread(target=read, daemon=True).start()
    while True:
        with suppress(Empty):
            if (line := lines.get(timeout=0.1)) is None:
                return
            yield line


def find_spans(texts: Sequence[str], cells: Sequence[str]) -> list[tuple[int, int]]:
    """Gives the offsets of the piece that each cell names, by the rules of --span-column."""
    pairs = json.dumps(list(zip(texts, cells, strict=True))).encode()
    done = subprocess.run(node_with("spans.js"), input=pairs, stdout=subprocess.PIPE, check=False)
    if done.returncode != 0:
        raise BettiscopeError(crash(done.returncode))
    places = json.loads(done.stdout)
    for row, place in enumerate(places):
        if isinstance(place, str):
            raise UserError(f"texts[{row}]: {place}.")
    return [(start, end) for start, end in places]


def call(command: str, arguments: Sequence[str | os.PathLike[str]], options: Mapping[str, object]) -> dict[str, Any]:
    """Gives what the command prints with --json. Its notes and progress go to this process's standard error."""
    flags = [flag_of(name, value) for name, value in options.items() if value is not None]
    line = [*node_with("main.js"), command, "--json", *flags, "--", *(os.fspath(path) for path in arguments)]
    failure = ""
    with tempfile.TemporaryFile() as printed:
        with subprocess.Popen(
            line, stdin=subprocess.DEVNULL, stdout=printed, stderr=subprocess.PIPE, encoding="utf-8", errors="replace"
        ) as process:
            try:
                for printed_note in interruptible(process.stderr or []):
                    note = STAND_IN.sub(r"`\1`", printed_note)
                    if note.startswith(FAILURE):
                        failure = note.removeprefix(FAILURE).strip()
                    else:
                        print(note, end="", file=sys.stderr, flush=True)
            except BaseException:
                # An interrupted cell must leave nothing running. The same call resumes the work.
                process.kill()
                process.wait()
                raise
        if process.returncode == BAD_INPUT:
            raise UserError(failure)
        if process.returncode != 0:
            raise BettiscopeError(failure or crash(process.returncode))
        printed.seek(0)
        result: dict[str, Any] = json.load(printed)
        return result
