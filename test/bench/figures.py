"""What a benchmark reports, and the table of it."""

import math
import unicodedata
from dataclasses import dataclass


@dataclass(frozen=True)
class Figure:
    """With neither bound, it is only for information."""

    name: str
    value: float
    unit: str = ""
    least: float = -math.inf
    most: float = math.inf
    detail: str = ""

    @property
    def shown(self) -> str:
        decimals = 0 if isinstance(self.value, int) else 2 if self.value < 10 else 1
        return f"{self.value:.{decimals}f}{self.unit}"

    @property
    def target(self) -> str:
        bounds = [("≥", self.least), ("≤", self.most)]
        return ", ".join(f"{sign} {at:g}{self.unit}" for sign, at in bounds if math.isfinite(at))

    @property
    def verdict(self) -> str:
        if not self.target:
            return ""
        return "met" if self.least <= self.value <= self.most else "**missed**"


def width(text: str) -> int:
    return sum(2 if unicodedata.east_asian_width(char) in "WF" else 1 for char in text)


def markdown(rows: list[tuple[str, Figure]]) -> str:
    """Aligned, so that it reads on a terminal too."""
    table = [["Benchmark", "Figure", "Value", "Target", "Result", "Detail"]]
    table += [[name, f.name, f.shown, f.target, f.verdict, f.detail] for name, f in rows]
    widths = [max(map(width, column)) for column in zip(*table)]
    table.insert(1, ["-" * size for size in widths])
    padded = [[cell + " " * (size - width(cell)) for cell, size in zip(row, widths)]
              for row in table]
    return "\n".join(f"| {' | '.join(row)} |" for row in padded)
