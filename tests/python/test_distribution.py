"""Installing the package, running its notebooks, and making the manual's pictures."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import nbclient
import nbformat
import pytest

pytestmark = pytest.mark.unsanitized

ROOT = Path(__file__).resolve().parents[2]
PACKAGE = Path("analysis/python")
PIP = [sys.executable, "-m", "pip", "--disable-pip-version-check", "--no-cache-dir"]
OFFLINE = ["--no-index", "--no-deps", "--no-build-isolation"]


def call(*command, **options):
    result = subprocess.run(command, capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def as_wheel(project):
    call(*PIP, "wheel", *OFFLINE, "--wheel-dir", project, project / PACKAGE)
    return next(project.glob("rigsim-*-py3-none-any.whl"))


def as_git_url(project):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"]
    for words in (["init"], ["add", "."], [*identity, "commit", "--message", "package"]):
        call("git", *words, cwd=project)
    return f"git+{project.as_uri()}#subdirectory={PACKAGE}"


@pytest.mark.parametrize("publish", [as_wheel, as_git_url])
def test_pip_installs_it(tmp_path, publish):
    project, site = tmp_path / "project", tmp_path / "site"
    shutil.copytree(
        ROOT / PACKAGE, project / PACKAGE, ignore=shutil.ignore_patterns(".*", "__pycache__", "build")
    )
    call(*PIP, "install", *OFFLINE, "--target", site, publish(project))
    shutil.rmtree(project)
    script = (
        "import rigsim; print(rigsim.__file__, rigsim.run(model='gpt2', cluster='2xa100').summary['gpus'])"
    )
    printed = call(sys.executable, "-c", script, cwd=tmp_path, env={**os.environ, "PYTHONPATH": str(site)})
    assert printed == f"{site}/rigsim/__init__.py 2\n"
    assert (site / "rigsim/py.typed").exists()


def test_both_packages_ask_for_the_same():
    def requirements(folder):
        text = (folder / "pyproject.toml").read_text()
        return re.findall(r"^(?:requires-python|dependencies|optional-dependencies) = .*", text, re.MULTILINE)

    assert len(requirements(ROOT)) == 3 and requirements(ROOT) == requirements(ROOT / PACKAGE)


@pytest.mark.parametrize("path", sorted(ROOT.glob("analysis/notebooks/*.ipynb")), ids=lambda path: path.stem)
def test_notebook(path, tmp_path, monkeypatch):
    notebook = nbformat.read(path, as_version=4)
    nbformat.validate(notebook)
    assert not any(cell.get("outputs") or cell.get("execution_count") for cell in notebook.cells)
    # The kernel is this interpreter, whatever others the user has.
    kernel = tmp_path / "kernels" / "python3" / "kernel.json"
    kernel.parent.mkdir(parents=True)
    argv = [sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    kernel.write_text(json.dumps({"argv": argv, "display_name": "Python 3", "language": "python"}))
    monkeypatch.setenv("JUPYTER_PATH", str(tmp_path))
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path / "ipython"))
    monkeypatch.setenv("PYTHONPATH", str(ROOT / PACKAGE))
    monkeypatch.delenv("MPLBACKEND", raising=False)
    nbclient.NotebookClient(notebook, timeout=300, resources={"metadata": {"path": tmp_path}}).execute()
    for cell in notebook.cells:
        outputs = cell.get("outputs", [])
        pictures = sum("image/png" in output.get("data", {}) for output in outputs)
        assert cell.cell_type != "code" or pictures == cell.source.count("rigsim.plot."), cell.source
        assert not [output.text for output in outputs if "Warning" in output.get("text", "")]


def test_the_script_makes_the_pictures_of_the_manual(tmp_path):
    call(sys.executable, ROOT / "scripts/make_images.py", tmp_path)
    made = {path.name for path in tmp_path.iterdir()}
    pages = "".join(page.read_text() for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
    assert made <= set(re.findall(r"images/([\w-]+\.png)", pages))
    assert made and all((ROOT / "docs/images" / name).stat().st_size < 100_000 for name in made)
