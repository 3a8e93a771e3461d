"""rigsim validate, and the comparison that run shows."""

import csv
import io

import pytest
import yaml

# The most error that the published runs may show, as (median, 90th percentile). Lower it after a refit.
STEP_TIME_BOUNDS = {"transformer": (0.045, 0.13), "vision": (0.042, 0.14), "rl": (0.043, 0.08)}
MEMORY_BOUNDS = (0.045, 0.135)
LEAST_SHARE_IN_RANGE = 0.94
MOST_SAID_NOT_TO_FIT = 1

JOB = "model: gpt2\ncluster: 2xa100\ntraining: {global_batch: 8, micro_batch: 4}\nparallel: {data: 2}\n"


@pytest.fixture(scope="module")
def published(module_rigsim):
    return module_rigsim.json("validate", timeout=600)


@pytest.fixture(scope="module")
def predicted(module_rigsim):
    return module_rigsim.json("run", "-", "--advice", "none", stdin=JOB)


@pytest.fixture
def own_runs(predicted, tmp_path):
    """Predictions that are 2% too long, 4% too short and twice too long."""
    for name, error, source in (("a", 0.02, "Lab, May"), ("b", -0.04, "Lab, June"), ("c", 1, "Cloud")):
        time = predicted["step_time_s"] / (1 + error)
        (tmp_path / f"{name}.yaml").write_text(
            f"{JOB}measured: {{step_time: {time} s, source: '{source}'}}\n"
        )
    return ["a.yaml", "b.yaml", "c.yaml"]


def test_the_error_on_published_runs_has_not_grown(published):
    spreads = {group["workload"]: group["step_time_error"] for group in published["workloads"]}
    for workload, (median, p90) in STEP_TIME_BOUNDS.items():
        assert spreads[workload]["median"] <= median, workload
        assert spreads[workload]["p90"] <= p90, workload
    everything = published["all"]
    assert everything["peak_memory_error"]["median"] <= MEMORY_BOUNDS[0]
    assert everything["peak_memory_error"]["p90"] <= MEMORY_BOUNDS[1]
    assert everything["runs_in_range"] >= LEAST_SHARE_IN_RANGE * everything["runs"]
    assert sum(not row["fits"] for row in published["results"]) <= MOST_SAID_NOT_TO_FIT


def test_every_published_file_is_run_and_cited(published, root):
    files = sorted(str(path.relative_to(root)) for path in root.glob("scenarios/published/*.yaml"))
    assert sorted(row["file"] for row in published["results"]) == files
    for row in published["results"]:
        assert "github.com/" in row["measured"]["source"]
        stated = yaml.safe_load((root / row["file"]).read_text())["measured"]["step_time"]
        assert row["measured"]["step_time_s"] == pytest.approx(float(stated.removesuffix(" s")))


def test_own_runs_are_scored_and_grouped(rigsim, own_runs):
    answer = rigsim.json("validate", *own_runs)
    assert answer["all"]["step_time_error"] == pytest.approx(
        {"runs": 3, "median": 0.04, "mean": 1.06 / 3, "p90": 1, "largest": 1, "bias": 0.02}
    )
    groups = [(group["source"], group["runs"], group["runs_in_range"]) for group in answer["sources"]]
    assert groups == [("Lab", 2, 2), ("Cloud", 1, 0)]
    assert answer["all"]["peak_memory_error"]["median"] is None
    assert answer == rigsim.json("validate", *own_runs, "--threads", 1)


def test_the_screen_and_the_csv(rigsim, own_runs):
    screen = rigsim("validate", *own_runs).stdout
    assert "4.0%" in screen.splitlines()[0]
    assert screen.index("c.yaml") < screen.index("b.yaml") < screen.index("a.yaml")
    rows = list(csv.DictReader(io.StringIO(rigsim("validate", *own_runs, "--csv").stdout)))
    assert [float(row["step_time_error"]) for row in rows] == pytest.approx([0.02, -0.04, 1])
    assert [row["in_range"] for row in rows] == ["true", "true", "false"]


@pytest.mark.parametrize("kind", ["total", "allocated"])
def test_memory_is_compared_with_its_own_kind(rigsim, predicted, kind):
    size = predicted["memory"][f"{kind}_bytes"] / 1.25
    scenario = f"{JOB}measured: {{peak_memory: {size} B, memory_kind: {kind}}}"
    (row,) = rigsim.json("validate", "-", stdin=scenario)["results"]
    assert row["measured"]["peak_memory_error"] == pytest.approx(0.25)
    assert row["measured"]["in_range"] is None


def test_run_shows_the_comparison(rigsim, own_runs, predicted):
    assert "+100.0%" in rigsim("run", "c.yaml", "--advice", "none").stdout
    assert rigsim.json("run", "c.yaml", "--advice", "none")["measured"]["in_range"] is False
    answer = rigsim.json("run", "a.yaml", "--advice", "none")
    assert answer["measured"]["step_time_error"] == pytest.approx(0.02)
    assert answer["step_time_s"] == predicted["step_time_s"]
    assert predicted["measured"] is None


def test_an_open_plan_and_a_wrong_verdict_are_pointed_out(rigsim):
    scenario = (
        "{model: llama-3.1-8b, cluster: 1x4090, training: {global_batch: 1}, measured: {step_time: 1 s}}"
    )
    answer = rigsim.json("validate", "-", stdin=scenario)
    assert {"kind": "assumed", "key": "parallel"} in answer["notes_about"]
    assert not answer["results"][0]["fits"] and {"kind": "warning", "key": ""} in answer["notes_about"]


@pytest.mark.parametrize(
    ("scenario", "key"),
    [
        (JOB, "measured"),
        ("{model: gpt2, clusters: [1xa100, 2xa100], measured: {step_time: 1 s}}", "clusters"),
        (
            "{model: gpt2, cluster: 1xa100, training: {precision: fp8}, measured: {step_time: 1 s}}",
            "training.precision",
        ),
    ],
)
def test_what_is_no_measured_run_is_refused(rigsim, scenario, key):
    assert rigsim.error("validate", "-", stdin=scenario)["key"] == key
