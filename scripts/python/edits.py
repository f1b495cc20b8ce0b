"""Changes to others' sources, as patterns, so that none of their code is kept here."""

import re
from pathlib import Path


class Tree:
    """A folder of sources. A file is written only if it changes, so that a build can be taken up again."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.edited: dict[Path, str] = {}

    def sub(self, files: str, pattern: str, replacement: str) -> None:
        """Replaces every match in the files that a glob names. There must be one."""
        found = 0
        for path in self.root.glob(files):
            text, count = re.subn(pattern, replacement, self.edited.get(path) or stock(path).read_text(), flags=re.M)
            if count:
                found, self.edited[path] = found + count, text
        if not found:
            raise LookupError(f"nothing in {self.root / files} matches {pattern}")

    def write(self) -> None:
        for kept in self.root.rglob("*.stock"):
            self.edited.setdefault(kept.with_suffix(""), kept.read_text())
        for path, text in self.edited.items():
            if stock(path) == path:
                Path(f"{path}.stock").write_bytes(path.read_bytes())
            if path.read_text() != text:
                path.write_text(text)


def stock(path: Path) -> Path:
    kept = Path(f"{path}.stock")
    return kept if kept.exists() else path
