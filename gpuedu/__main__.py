"""`python -m gpuedu` is the `gpuedu` command."""

from gpuedu.cli import app

app(prog_name="gpuedu")
