"""Colours the CUDA inside a cell's raw strings as CUDA, and not as one long string."""

from pygments.lexer import bygroups, inherit, using
from pygments.lexers.c_like import CudaLexer
from pygments.lexers.python import PythonLexer
from pygments.token import String


class PythonWithCuda(PythonLexer):  # type: ignore[misc]
    tokens = {  # noqa: RUF012 (the form that Pygments asks for)
        "root": [(r'(r""")(\n[\s\S]*?)(""")', bygroups(String, using(CudaLexer), String)), inherit]
    }
