"""The package's CUDA files as text."""

import re
from functools import cache
from importlib.resources import files

_COMMENT_OR_STRING = re.compile(r'("(?:\\.|[^"\\\n])*")|//[^\n]*|/\*.*?\*/', re.DOTALL)


@cache
def read(name: str) -> str:
    return (files("gpuedu.kernels") / "cuda" / name).read_text(encoding="utf-8")


def bare(source: str) -> str:
    """CUDA source without its comments, indentation and blank lines."""
    code = _COMMENT_OR_STRING.sub(lambda match: match[1] or " ", source)
    return "\n".join(" ".join(line.split()) for line in code.splitlines() if line.strip())
