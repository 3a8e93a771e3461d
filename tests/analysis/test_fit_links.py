"""rigsim-fit links, on cases made from a cluster whose links are known to differ from the catalogue's."""

import json
import re
import shutil
import subprocess

import pytest

CATALOGUE = "topologies/catalog/links.yaml"


@pytest.fixture
def fit(rigsim, root, tmp_path):
    (tmp_path / CATALOGUE).parent.mkdir(parents=True)
    (tmp_path / "cases").mkdir()
    shutil.copy(root / CATALOGUE, tmp_path / CATALOGUE)

    def run(cases):
        (tmp_path / "cases/collectives.jsonl").write_text("".join(json.dumps(case) + "\n" for case in cases))
        command = [rigsim.path.with_name("rigsim-fit"), "links", tmp_path, tmp_path]
        return subprocess.run(command, capture_output=True, text=True, env=rigsim.environment, check=False)

    return run


def ring_cases(source, gpu, bytes_per_s, trust="core"):
    """Large all-reduces on 8 GPUs, each of which sends 2 × 7/8 of the data at the given rate."""
    scenario = {"cluster": f"8x{gpu}", "software": {"collective_algorithm": "ring"}}
    common = {"source": source, "trust": trust, "scenario": scenario, "op": "all_reduce"}
    return [
        {
            **common,
            "id": f"{source}-{n}",
            "bytes": n * 1e10,
            "measured": {"time_s": 1.75e10 * n / bytes_per_s},
        }
        for n in range(1, 13)
    ]


def test_it_finds_each_links_efficiency_and_scores_what_it_left_out(fit, tmp_path):
    result = fit(
        ring_cases("slow", "a100", 0.6 * 300e9)
        + ring_cases("fast", "h100", 0.9 * 450e9)
        + ring_cases("doubtful", "h100", 1e9, trust="rough")
    )
    assert result.returncode == 0, result.stderr
    text = (tmp_path / CATALOGUE).read_text()
    for transport, efficiency in (("nvlink3", 0.6), ("nvlink4", 0.9)):
        fitted = re.search(rf"^  {transport}:\n(?:    .*\n)*?    efficiency: (\S+)", text, re.MULTILINE)
        assert float(fitted[1]) == pytest.approx(efficiency, rel=0.02)
    # Without its own cases, the slow link is taken to have the usual efficiency of 0.8: 25% too quick.
    row = next(line.split() for line in result.stdout.splitlines() if line.startswith("slow "))
    assert float(row[2]) < 2
    assert float(row[5]) == pytest.approx(25, abs=1)


def test_a_bad_case_is_named_and_changes_nothing(fit, root, tmp_path):
    cases = ring_cases("slow", "a100", 1e11)
    cases[2]["op"] = "gossip"
    result = fit(cases)
    assert result.returncode == 2
    assert "collectives.jsonl:3" in result.stderr
    assert (tmp_path / CATALOGUE).read_text() == (root / CATALOGUE).read_text()
