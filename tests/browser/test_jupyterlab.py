"""Every explorer and both kinds of question, in a real JupyterLab."""

import json
import os
import subprocess
import sys
import time

import nbformat
import pytest
from playwright.sync_api import expect

from gpuedu.explorers import EXPLORERS
from gpuedu.explorers.controls import Menu, Slider

SETTINGS = {
    "notebook-extension/tracker": {"windowingMode": "none"},  # keep every cell in the page
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
}


@pytest.fixture
def notebook_url(tmp_path):
    calls = [f"explore({name!r})" for name in EXPLORERS] + ["ask('quarters')", "ask('peak-ipc')"]
    cells = map(nbformat.v4.new_code_cell, ["from gpuedu import ask, explore", *calls])
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    nbformat.write(
        nbformat.v4.new_notebook(cells=[*cells], metadata=kernel), tmp_path / "all.ipynb"
    )
    for name, values in SETTINGS.items():
        path = tmp_path / f"SETTINGS/@jupyterlab/{name}.jupyterlab-settings"
        path.parent.mkdir(parents=True)
        path.write_text(json.dumps(values))
    folders = {
        f"JUPYTERLAB_{name}_DIR": str(tmp_path / name) for name in ("SETTINGS", "WORKSPACES")
    }
    folders["JUPYTER_RUNTIME_DIR"] = str(tmp_path / "runtime")
    command = [sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root", "--ip=127.0.0.1"]
    command += ["--expose-app-in-browser", "--LabApp.extension_manager=readonly"]
    with subprocess.Popen(command, cwd=tmp_path, env=os.environ | folders) as server:
        try:
            # The server writes this page last, once its own details are complete.
            while not list(tmp_path.glob("runtime/jpserver-*-open.html")):
                assert server.poll() is None, "JupyterLab did not start"
                time.sleep(0.2)
            about = json.loads(next(tmp_path.glob("runtime/jpserver-*.json")).read_text())
            yield f"{about['url']}lab/tree/all.ipynb?token={about['token']}"
        finally:
            server.terminate()


def test_widgets_are_live(notebook_url, open_page):
    page = open_page()
    page.goto(notebook_url)
    expect(page.get_by_text("| Idle")).to_be_visible()
    page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells')")
    *explorers, exercise, prediction = page.locator(".jp-Notebook .jp-Cell").all()[1:]

    for cell, explorer in zip(explorers, EXPLORERS.values(), strict=True):
        sentence, state = cell.locator(".widget-html strong"), {}
        expect(sentence).to_have_text(explorer.view().sentence)
        slider = next(c for c in explorer.controls if not isinstance(c, Menu))
        is_even = isinstance(slider, Slider)
        stops = range(slider.low, slider.high + 1, slider.step) if is_even else slider.values
        place = stops.index(slider.value)
        cell.locator(".noUi-handle").first.press("ArrowLeft" if place else "ArrowRight")
        state[slider.name] = stops[place - 1 if place else 1]
        for menu in [c for c in explorer.controls if isinstance(c, Menu)][:1]:
            cell.locator("select").first.select_option(index=1)
            state[menu.name] = menu.values[1]
        assert explorer.view(**state).sentence != explorer.view().sentence
        expect(sentence).to_have_text(explorer.view(**state).sentence)
        expect(cell.locator(".widget-html svg").first).to_be_visible()

    exercise.locator("input").fill("2")
    exercise.get_by_role("button", name="Check").click()
    expect(exercise).to_contain_text("Correct.")
    prediction.get_by_label("64", exact=True).check()
    prediction.get_by_role("button", name="Check").click()
    expect(prediction).to_contain_text("No. That counts each thread's share")
