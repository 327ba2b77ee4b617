"""How every command answers, and how it refuses."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

import typer

from gpuedu.kernels.runtime import Unavailable

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON instead of an explanation.")]


@contextmanager
def refusals() -> Iterator[None]:
    """Bad input exits with 2 and a lack of hardware with 1, with a message and no traceback."""
    try:
        yield
    except (ValueError, Unavailable, OSError) as error:
        typer.echo(f"Error: {error}", err=True)
        raise typer.Exit(2 if isinstance(error, ValueError) else 1) from None


def print_json(value: object) -> None:
    typer.echo(json.dumps(value, indent=2, allow_nan=False))
