"""The one function that the site's worker calls. Text goes in and text comes out."""

import json
from functools import cache

from gpuedu.explorers import Explorer, find_explorer
from gpuedu.questions import find_question


def respond(request: str) -> str:
    """{"question", "reply"} gets a verdict, and {"explorer", "start", "inputs"} gets a view."""
    asked = json.loads(request)
    if "question" in asked:
        return json.dumps(vars(find_question(asked["question"]).check(asked["reply"])))
    explorer = _started(asked["explorer"], asked["start"])
    state = {c.name: c.from_input(asked["inputs"][c.name]) for c in explorer.controls}
    return json.dumps(vars(explorer.view(**state)))


@cache
def _started(name: str, start: str) -> Explorer:
    return find_explorer(name, **json.loads(start))
