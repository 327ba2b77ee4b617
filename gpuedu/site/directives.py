"""Directives for the Markdown pages: an explorer, and the hardware tables."""

import json
from collections.abc import Callable

from docutils import nodes
from docutils.parsers.rst import Directive

from gpuedu.explorers import find_explorer
from gpuedu.site import tables
from gpuedu.site.forms import explorer_form


class _Explorer(Directive):
    """The argument is the explorer's name, and the content is its start state as JSON."""

    required_arguments = 1
    has_content = True

    def run(self) -> list[nodes.Node]:
        start = json.loads("".join(self.content) or "{}")
        return [
            nodes.raw("", explorer_form(find_explorer(self.arguments[0], **start)), format="html")
        ]


def _showing(html: Callable[[], str]) -> type[Directive]:
    class Shows(Directive):
        def run(self) -> list[nodes.Node]:
            return [nodes.raw("", html(), format="html")]

    return Shows


DIRECTIVES: dict[str, type[Directive]] = {
    "explorer": _Explorer,
    "gpu-table": _showing(tables.gpus),
    "architecture-table": _showing(tables.architectures),
    "lane-table": _showing(tables.lanes),
}
