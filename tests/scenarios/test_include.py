"""Overlays, and the paths in a scenario."""

import pytest

JOB = "model: gpt2\ncluster: 16xa100\nparallel: {}\n"


@pytest.fixture
def files(tmp_path):
    def write(texts):
        for name, text in texts.items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_text(text)

    return write


def test_later_files_win_and_paths_start_beside_their_file(rigsim, files):
    files(
        {
            "tâche.yaml": "include: [été/a.yaml, b.yaml]\ncluster: a100\ntraining: {seq_len: 16}",
            "été/a.yaml": "include: c.yaml\ntraining: {seq_len: 32, global_batch: 2, tokens: 1e6}",
            "été/c.yaml": "model: modèle\ntraining: {dropout: true, global_batch: 1}",
            "été/modèle/config.json": '{"model_type": "gpt2", "n_layer": 3}',
            "b.yaml": "training: {global_batch: 4, steps: 9}",
        }
    )
    scenario = rigsim.json("run", "tâche.yaml")["scenario"]
    assert (scenario["model"]["name"], scenario["model"]["layers"]) == ("modèle", 3)
    expected = {"seq_len": 16, "global_batch": 4, "dropout": True, "steps": 9, "tokens": None}
    assert {key: scenario["training"].get(key) for key in expected} == expected


def test_a_short_name_takes_on_loose_keys_but_replaces_a_whole_cluster(rigsim, files):
    files(
        {
            "loose.yaml": "cluster: {network: {speed: 8 Gb/s}}",
            "whole.yaml": "cluster: {system: dgx-h100, network: {speed: 8 Gb/s}, tuning: {local_latency: 2}}",
        }
    )
    loose, whole = (
        rigsim.json("run", "-", stdin=f"{JOB}include: {name}.yaml")["scenario"]["cluster"]
        for name in ("loose", "whole")
    )
    assert (loose["nodes"], loose["network"]["speed"]) == (2, "1 GB/s")
    assert "system" not in whole
    assert whole["network"]["speed"] != "1 GB/s"
    assert whole["tuning"]["local_latency"] == 2


@pytest.mark.parametrize(
    ("overlay", "kind", "key", "line"),
    [
        ("include: a.yaml", "input", "include", 1),
        ("include: ./job.yaml", "input", "include", 1),
        ("\ninclude: b.yaml", "unknown-name", "include", 2),
        ("include: .", "input", "include", 1),
        ("include: {a: 1}", "input", "include", 1),
        ("- 1", "input", "", 1),
        ("\n\ntraining: {seq_len: 0}", "input", "training.seq_len", 3),
    ],
)
def test_a_fault_in_an_overlay_names_that_file(rigsim, files, overlay, kind, key, line):
    files({"job.yaml": f"{JOB}include: a.yaml", "a.yaml": overlay})
    error = rigsim.error("run", "job.yaml")
    assert (error["kind"], error["key"], error["line"]) == (kind, key, line)
    assert error["message"].startswith(f"a.yaml:{line}: ")


@pytest.mark.parametrize("flag", ["-o", "--trace"])
@pytest.mark.parametrize("path", ["job.yaml", "sub/a.yaml", "sub/../sub/net/config.json"])
def test_no_file_that_a_scenario_reads_is_overwritten(rigsim, files, tmp_path, flag, path):
    texts = {"job.yaml": "include: sub/a.yaml\ncluster: a100", "sub/a.yaml": "model: net"}
    files({**texts, "sub/net/config.json": '{"model_type": "gpt2"}'})
    before = (tmp_path / path).read_text()
    assert path in rigsim.refuses("run", "job.yaml", flag, path)
    assert (tmp_path / path).read_text() == before
