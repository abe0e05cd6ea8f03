"""The examples of the manual, in order."""

import re
from pathlib import Path

MANUAL = Path(__file__).parents[2] / "docs" / "python.md"


def test_the_examples_run(here):
    examples = re.findall(r"^```python\n(.*?)^```", MANUAL.read_text(), re.DOTALL | re.MULTILINE)
    assert len(examples) > 5
    names = {}
    for example in examples:
        exec(example, names)
