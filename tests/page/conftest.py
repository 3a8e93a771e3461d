"""Opens the pages of --report in the system's Chromium."""

import json
import shutil

import pytest
from playwright.sync_api import sync_playwright

TWO_FRAMES = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"


@pytest.fixture(scope="module")
def tab():
    """One for all the tests, since a new one takes longer than most of them."""
    path = shutil.which("chromium")
    if not path:
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=path, args=["--disable-gpu"]).new_page(offline=True)
        page.requested, page.complaints = [], []
        page.on("request", lambda request: page.requested.append(request.url))
        page.on("console", lambda message: page.complaints.append(message.text))
        page.on("pageerror", lambda error: page.complaints.append(error.stack))
        page.settle = lambda: page.evaluate(f"{TWO_FRAMES}.then(() => {TWO_FRAMES})")
        yield page


@pytest.fixture
def report(rigsim, tab):
    """Runs a command, and gives its page and its JSON. The page must fetch nothing and log nothing."""
    path = rigsim.folder / "page.html"

    def open_report(*arguments):
        answer = rigsim.json(*arguments, "--report", path)
        tab.set_viewport_size({"width": 1200, "height": 900})
        tab.goto(path.as_uri())
        tab.settle()
        return tab, answer

    tab.requested, tab.complaints = [], []
    yield open_report
    assert (tab.requested, tab.complaints) == ([path.as_uri()], [])


@pytest.fixture
def named_job(rigsim):
    """Gives a command's arguments for a scenario with awkward names, and those names."""
    names = {
        "scenario": "</title></script><script>window.ran=1</script> {{data}} &amp; café",
        "cluster": '=cmd|"a",\'b\' <!--<script> <img src=x onerror="window.ran=1"> %s',
        "model": "@SUM(1) </script><b>é \\u003c ]]> ${1}",
    }

    def arguments_of(command, **others):
        chosen = names | others
        cluster = {"gpu": "a100", "gpus_per_node": 2, "name": chosen["cluster"]}
        shape = {"type": "transformer", "layers": 2, "hidden": 256, "heads": 4, "vocab": 1000}
        scenario = {
            "name": chosen["scenario"],
            "model": shape | {"name": chosen["model"]},
            "training": {"seq_len": 128, "global_batch": 8},
            **({"clusters": [cluster, "2xh100"]} if command == "compare" else {"cluster": cluster}),
        }
        (rigsim.folder / "named.json").write_text(json.dumps(scenario))
        more = {
            "scale": ["--gpus", "1,2"],
            "sweep": [
                "--vary",
                f"model.name={json.dumps(chosen['model'])},+1+1",
                "--vary",
                "parallel.zero=0,1",
            ],
        }
        return [command, "named.json", *more.get(command, [])], chosen

    return arguments_of
