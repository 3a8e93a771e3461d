"""rigsim-fit vision, on runs whose loader is known to be slower than the catalogue's."""

import json
import shutil
import subprocess

import pytest
import yaml

FILES = ("models/stacks/common.yaml", "models/spec/input/loaders.yaml", "analysis/errors/vision.yaml")


@pytest.fixture
def fit(rigsim, root, tmp_path):
    for name in FILES:
        (tmp_path / name).parent.mkdir(parents=True)
        shutil.copy(root / name, tmp_path / name)
    shutil.copytree(root / "models/stacks", tmp_path / "models/stacks", dirs_exist_ok=True)
    (tmp_path / "cases").mkdir()

    def run(cases):
        (tmp_path / "cases/vision.jsonl").write_text("".join(json.dumps(case) + "\n" for case in cases))
        command = [rigsim.path.with_name("rigsim-fit"), "vision", tmp_path, tmp_path]
        return subprocess.run(command, capture_output=True, text=True, env=rigsim.environment, check=False)

    return run


def starved_case(workers, trust="core"):
    """Each worker needs 5 ms for an image, and the GPU hardly any."""
    scenario = {
        "cluster": "1xa100",
        "model": {"type": "cnn", "layers": [{"pool": "average"}, {"linear": 10}]},
        "training": {"global_batch": 256, "micro_batch": 256},
        "parallel": {"data": 1},
        "input": {"loader": "tf-data", "workers_per_node": workers},
    }
    measured = {"step_time_s": 256 * 0.005 / workers}
    return {"id": f"w{workers}", "source": "slow", "trust": trust, "scenario": scenario, "measured": measured}


def test_it_finds_the_loaders_time_and_scores_what_it_left_out(fit, tmp_path):
    result = fit([starved_case(workers) for workers in range(1, 9)])
    assert result.returncode == 0, result.stderr
    loader = yaml.safe_load((tmp_path / FILES[1]).read_text())["loaders"]["tf-data"]
    assert sum(float(loader[key].removesuffix(" ms")) for key in ("decode_time", "augment_time")) == (
        pytest.approx(5, rel=0.01)
    )
    # Without its own runs the loader has its estimate, 1.8 + 1.5 ms: 34% too quick.
    row = next(line.split() for line in result.stdout.splitlines() if line.startswith("slow "))
    assert float(row[5]) == pytest.approx(34, abs=1)
    left_out = yaml.safe_load((tmp_path / FILES[2]).read_text())["error"]
    assert float(left_out.removesuffix("%")) == pytest.approx(34, abs=1)


def test_rough_cases_alone_change_nothing(fit, root, tmp_path):
    result = fit([starved_case(4, trust="rough")])
    assert result.returncode == 2
    assert "nothing to fit" in result.stderr
    assert all((tmp_path / name).read_text() == (root / name).read_text() for name in FILES)
