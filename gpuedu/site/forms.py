"""Explorers and questions as plain HTML forms, drawn in their starting state."""

import json
from html import escape

from gpuedu.explorers import Explorer
from gpuedu.explorers.controls import Control, Slider, Steps
from gpuedu.notebook.questions import prompt_html, solution_html
from gpuedu.questions import find_question
from gpuedu.questions.question import Prediction

_FORM = 'autocomplete="off" class="gpuedu-card tex2jax_ignore mathjax_ignore"'


def explorer_form(explorer: Explorer) -> str:
    view, start = explorer.view(), escape(json.dumps(explorer.stored_state()))
    return (
        f'<form {_FORM} data-explorer="{explorer.name}" data-start="{start}" '
        f'aria-label="{escape(explorer.title)}">'
        f'<p class="gpuedu-title">{escape(explorer.title)}{_status("The controls")}</p>'
        f'<div class="gpuedu-controls">{"".join(map(_control, explorer.controls))}</div>'
        f'<div class="gpuedu-picture">{view.svg}</div>'
        f'<p class="gpuedu-sentence" aria-live="polite">{escape(view.sentence)}</p></form>'
    )


def _control(control: Control) -> str:
    name, label = control.name, escape(control.label)
    if isinstance(control, Slider):
        reading, at = f"{control.value:,}", control.value
        span = f'min="{control.low}" max="{control.high}" step="{control.step}"'
    elif isinstance(control, Steps):
        reading, at = escape(control.show(control.value)), control.values.index(control.value)
        stops = escape(json.dumps([control.show(value) for value in control.values]))
        span = f'min="0" max="{len(control.values) - 1}" step="1" data-stops="{stops}"'
    else:
        options = "".join(
            f'<option value="{escape(str(value))}"{" selected" * (value == control.value)}>'
            f"{escape(control.show(value))}</option>"
            for value in control.values
        )
        return f'<label><span>{label}</span><select name="{name}">{options}</select></label>'
    # A thumb cannot land on one stop in hundreds, so each slider has buttons that move it by one.
    less, more = (
        f'<button type="button" data-nudge="{by}" tabindex="-1" aria-label="{label}: {word}">'
        f"{sign}</button>"
        for by, word, sign in ((-1, "less", "−"), (1, "more", "+"))
    )
    return (
        f'<div class="gpuedu-slider"><span aria-hidden="true">{label} <b>{reading}</b></span>{less}'
        f'<input type="range" name="{name}" {span} value="{at}" aria-label="{label}" '
        f'aria-valuetext="{reading}">{more}</div>'
    )


def question_form(name: str) -> str:
    question = find_question(name)
    if isinstance(question, Prediction):
        radios = "".join(
            f'<label><input type="radio" name="reply" value="{choice}"> {choice}</label>'
            for choice in map(escape, question.choices)
        )
        reply = f'<div role="radiogroup" aria-label="Your prediction">{radios}</div>'
    else:
        reply = (
            '<label><input type="text" name="reply" inputmode="decimal" size="9" '
            f'aria-label="Your answer, in {escape(question.unit)}"> {escape(question.unit)}</label>'
        )
    return (
        f'<form {_FORM} data-question="{name}">{prompt_html(question)}'
        f'<div class="gpuedu-reply">{reply}<button>Check</button>{_status("Checks")}</div>'
        f'<p class="gpuedu-verdict" aria-live="polite"></p>{solution_html(question)}</form>'
    )


def _status(what: str) -> str:
    return f'<small class="gpuedu-status"><noscript>{what} need JavaScript.</noscript></small>'
