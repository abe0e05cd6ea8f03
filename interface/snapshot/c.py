"""The C interface: each constant, type and prototype of the header."""

import re
import subprocess
from collections.abc import Iterator

from pycparser import CParser, c_ast
from pycparser.c_generator import CGenerator

# pycparser cannot read the system's headers, and needs to know only that these are types.
STANDARD_TYPE = re.compile(r"\b(?:u?int\d+_t|size_t|ptrdiff_t|bool)\b")


class ParameterEraser(c_ast.NodeVisitor):
    """Callers never write a parameter's name."""

    def visit_ParamList(self, parameters: c_ast.ParamList) -> None:
        for parameter in parameters:
            declarator = parameter
            while not isinstance(declarator, c_ast.TypeDecl):
                declarator = declarator.type
            declarator.declname = None
        self.generic_visit(parameters)


def facts(header: str) -> Iterator[str]:
    own = re.sub(r"(?m)^#include <.*", "", header)
    command = ["cc", "-E", "-P", "-dD", "-undef", "-nostdinc", "-xc", "-"]
    text = subprocess.check_output(command, input=own, text=True)
    yield from (line.strip() for line in re.findall(r"(?m)^#define AEGRET_.*", text))

    text = re.sub(r"(?m)^#.*", "", text)
    prelude = [f"typedef int {name};" for name in set(STANDARD_TYPE.findall(text))]
    for node in CParser().parse("".join(prelude) + text).ext[len(prelude) :]:
        ParameterEraser().visit(node)
        # A structure is one line, because its size is a part of every caller.
        yield " ".join(CGenerator().visit(node).split())
