"""rigsim-fit errors, on cases whose measurements are rigsim's own times, put off by known factors."""

import json
import subprocess

import pytest
import yaml

ENTRY = """
  runs: 0
  time_error: 50%
  left_out_error: 33%
  speed_up_error: 50%
  most_gpus: 1
  devices: [DEVICES]
  settings:
    training.precision: [bf16]
    faults: []
"""
KINDS = ("transformer", "vision", "rl")


@pytest.fixture
def fit(rigsim, tmp_path):
    cases = []
    for gpus, error, trust in ((1, 0.1, "core"), (2, -0.2, "core"), (4, 0.05, "core"), (8, 3, "rough")):
        scenario = {
            "cluster": f"{gpus}xh100",
            "model": "gpt2",
            "training": {"global_batch": 8, "micro_batch": 1},
            "parallel": {"data": gpus},
        }
        time = rigsim.json("run", "-", "--advice", "none", stdin=json.dumps(scenario))["step_time_s"]
        measured = {"step_time_s": time / (1 + error)}
        cases.append({"id": "x", "source": "s", "trust": trust, "scenario": scenario, "measured": measured})
    (tmp_path / "cases").mkdir()
    (tmp_path / "analysis").mkdir()
    for kind in KINDS:
        (tmp_path / f"cases/{kind}.jsonl").write_text("".join(json.dumps(case) + "\n" for case in cases))

    def run(devices):
        file = tmp_path / "analysis/errors.yaml"
        file.write_text("".join(f"{kind}:{ENTRY.replace('DEVICES', devices)}" for kind in KINDS))
        command = [rigsim.path.with_name("rigsim-fit"), "errors", tmp_path, tmp_path]
        result = subprocess.run(command, capture_output=True, text=True, env=rigsim.environment, check=False)
        return result, yaml.safe_load(file.read_text())

    return run


def test_it_rewrites_the_figures_of_the_core_cases(fit):
    result, errors = fit("h100-sxm")
    assert result.returncode == 0, result.stdout + result.stderr
    for kind in KINDS:
        assert (errors[kind]["runs"], errors[kind]["most_gpus"]) == (3, 4)
        assert errors[kind]["time_error"] == "20%"
        assert errors[kind]["speed_up_error"] == "37.5%"  # 1.1 / 0.8
        assert errors[kind]["left_out_error"] == "33%"


def test_it_names_what_the_lists_get_wrong(fit):
    result, _ = fit("b200")
    assert result.returncode == 2
    assert "vision.devices: remove b200" in result.stdout
    assert "vision.devices: add h100-sxm" in result.stdout
