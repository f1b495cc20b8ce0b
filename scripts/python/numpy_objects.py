"""Lists the objects of NumPy's modules, leaving out its tests, and any second copy of a source."""

import json
import re
from pathlib import Path

objects: dict[str, str] = {}
for step in json.loads(Path("numpy/build/compile_commands.json").read_text()):
    if step["output"].endswith(".o") and not re.search(r"_tests\b|_simd\b", step["output"]):
        objects.setdefault(step["file"], step["output"])
print(*objects.values(), sep="\n")
