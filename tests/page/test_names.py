"""Names from a scenario stay text in every output. test_browser.py has the page as it is drawn."""

import csv
import io
import re

import pytest

COMMANDS = ["run", "compare", "plan", "scale", "sweep"]
CONTROLS = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f]")
ESCAPES = "a\x1b[2Jb\x07\rc\x9bd\x7f"


@pytest.mark.parametrize("command", COMMANDS)
def test_names_come_back_as_they_were_given(rigsim, named_job, command):
    arguments, names = named_job(command)
    answer = rigsim.json(*arguments, "--report", "page.html")
    row = answer.get("results", [answer])[0]
    assert (row["scenario"]["name"], row["model"]["name"]) == (names["scenario"], names["model"])
    page = (rigsim.folder / "page.html").read_text()
    assert page.count("<script") == page.count("</script") == 2 and "<!--" not in page
    assert names["model"] in " ".join(rigsim(*arguments).stdout.split())


@pytest.mark.parametrize("command", COMMANDS[1:])
@pytest.mark.parametrize("start", ["=", "+", "-", "@", " ="])
def test_no_cell_starts_a_formula(rigsim, named_job, command, start):
    name = start + 'cmd|"é",1'
    arguments, _ = named_job(command, cluster=name, model=name)
    rows = list(csv.reader(io.StringIO(rigsim(*arguments, "--csv").stdout)))
    assert len({len(row) for row in rows}) == 1
    cells = [cell for row in rows for cell in row]
    assert not [cell for cell in cells if re.match(r"\s*[=+\-@]", cell)]
    assert any(name.strip() in cell for cell in cells) or command == "scale"


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize("named", ["scenario", "cluster", "model"])
def test_no_control_character_reaches_a_terminal_or_a_page(rigsim, named_job, command, named):
    arguments, _ = named_job(command, **{named: ESCAPES})
    for flags in [[], ["--json"], ["--report", "-"], *([["--csv"]] if command != "run" else [])]:
        result = rigsim(*arguments, *flags, status=None)
        assert result.returncode in (0, 2)
        assert not CONTROLS.search(result.stdout + result.stderr), flags


@pytest.mark.parametrize("command", ["collective", "show", "list", "import", "merge"])
def test_nor_does_one_from_the_other_commands(rigsim, named_job, command):
    arguments, _ = named_job(command, scenario=ESCAPES, cluster=ESCAPES)
    result = rigsim(*(arguments if command == "collective" else [command, ESCAPES]), status=None)
    assert result.returncode in (0, 2) and result.stdout + result.stderr
    assert not CONTROLS.search(result.stdout + result.stderr)
