"""A question that can mark a reply, and say what a wrong one has overlooked."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, field

LONGEST_REPLY = 40
_NUMBER = re.compile(r"([-+]?[\d.,]*\d\.?(?:e[-+]?\d{1,2})?)\s*([^\d]*)")
_TYPED_AS = {"×": "x", "µs": "u"}  # what a keyboard offers, less any final s
_GROUPED = re.compile(r"[1-9]\d{0,2}(,\d{3})+(\.\d*)?")


@dataclass(frozen=True)
class Verdict:
    correct: bool
    message: str


@dataclass(frozen=True)
class Prediction:
    """A choice to commit to before reading on. Every choice has a response."""

    prompt: str
    choices: Mapping[str, str] = field(hash=False)
    answer: str
    solution: str
    title = "Predict"

    def check(self, reply: str) -> Verdict:
        if reply not in self.choices:
            return Verdict(False, "Pick one of the choices first.")
        opening = "Yes." if reply == self.answer else "No."
        return Verdict(reply == self.answer, f"{opening} {self.choices[reply]}")

    def worked(self) -> str:
        return f"{self.answer}. {self.solution}"


@dataclass(frozen=True)
class Exercise:
    """A number to work out. `mistakes` maps the likely wrong answers to hints."""

    prompt: str
    answer: float
    unit: str
    solution: str
    mistakes: Mapping[float, str] = field(hash=False)
    tolerance: float = 0  # relative; zero for a count
    title = "Exercise"

    def check(self, reply: str) -> Verdict:
        try:
            number = self._read(reply)
        except ValueError as error:
            return Verdict(False, str(error))
        if self._near(number, self.answer):
            return Verdict(True, "Correct.")
        for wrong, hint in self.mistakes.items():
            if self._near(number, wrong):
                return Verdict(False, f"Not yet. {hint}")
        if self.unit == "%" and self._near(100 * number, self.answer):
            return Verdict(False, "That is the right fraction. Now give it as a percentage.")
        return Verdict(False, f"Not yet: that is too {'high' if number > self.answer else 'low'}.")

    def worked(self) -> str:
        return self.solution

    def _near(self, number: float, target: float) -> bool:
        return math.isclose(number, target, rel_tol=self.tolerance)

    def _read(self, reply: str) -> float:
        """A number as people type it: 1536, 1,536, 12,5 or 12.5 %."""
        plain = reply.strip().lower()
        match = _NUMBER.fullmatch(plain) if len(plain) <= LONGEST_REPLY else None
        units = {"", self.unit.lower().removesuffix("s"), _TYPED_AS.get(self.unit, "")}
        if match and match[2].removesuffix("s") in units:
            digits = match[1].replace(",", "" if _GROUPED.fullmatch(match[1]) else ".")
            if digits.count(".") <= 1:
                return float(digits)
        raise ValueError(f"Type one number, such as 12.5 or 2,048. The unit is {self.unit}.")


Question = Prediction | Exercise
