"""The command line, from its help, and the fields of its output for programs."""

import json
import re
from collections.abc import Callable, Iterator

# Runs the command with these arguments, and returns what it prints.
Run = Callable[..., str]

OPTION = re.compile(r"(?m)^ {2,6}(?:(-\w), )?(--?\w[\w-]*)( \[?<\S+)?(.*)")
ARGUMENT = re.compile(r"(?m)^  ([\[<])\S+?[\]>](\.\.\.)?(?:  .*)?$")


def facts(run: Run, *subcommand: str) -> Iterator[str]:
    name = " ".join(("aegret", *subcommand))
    text = run(*subcommand, "-h").partition("\nExample")[0]
    yield name
    for index, (bracket, repeats) in enumerate(ARGUMENT.findall(text)):
        yield f"{name}: argument {index}" + (" repeats" if repeats else "")
        if bracket == "[":
            yield f"{name}: argument {index} is optional"
    yield f"{name}: required arguments: {sum(each[0] == '<' for each in ARGUMENT.findall(text))}"

    for short, long, value, description in OPTION.findall(text):
        yield f"{name}: {long}" + (" VALUE" if value else "")
        if short:
            yield f"{name}: {short} is {long}"
        # Longer defaults are prose.
        for default in re.findall(r"\[default: (\S+)\]", description):
            yield f"{name}: {long} defaults to {default}"

    listing = text.partition("\nCommands:\n")[2].partition("\n\n")[0]
    for child in re.findall(r"(?m)^  (\S+)", listing):
        if child != "help":
            yield from facts(run, *subcommand, child)


def fields(run: Run, file: str) -> Iterator[str]:
    for field, value in json.loads(run("inspect", "--json", file)).items():
        yield f"aegret inspect --json: {field} is {json.dumps(value)}"
