"""The file that --report writes, without a browser."""

import json
import os
import pty
import re
import subprocess

import pytest

JOB = ["--model", "gpt2", "--set", "training={global_batch: 16, micro_batch: 2}", "--set", "parallel.zero=1"]
RUN = ["run", *JOB, "--cluster", "2xa100"]
SCALE = ["scale", *JOB, "--cluster", "8xa100", "--gpus", "1,2,4"]
COMMANDS = {
    "run": [*RUN, "--set", "simulation.jitter=0.05"],
    "compare": ["compare", *JOB, "2xa100", "2xh100"],
    "plan": ["plan", *JOB, "--cluster", "2xa100"],
    "scale": SCALE,
    "sweep": ["sweep", *JOB, "--cluster", "2xa100", "--vary", "training.precision=bf16,fp8,fp32"],
}


def data_of(page):
    return json.loads(re.search(r'<script type="application/json" id="data">(.*?)</script>', page)[1])


@pytest.mark.parametrize("command", COMMANDS)
def test_a_page_is_the_same_bytes_whatever_else_is_asked(rigsim, command):
    screen = rigsim(*COMMANDS[command], "--report", "page.html", "--threads", 1).stdout
    page = (rigsim.folder / "page.html").read_text()
    assert page == rigsim(*COMMANDS[command], "--report", "-", "--threads", 3).stdout
    rigsim(*COMMANDS[command], "--report", "other.html", "--json" if command == "run" else "--csv")
    assert page == (rigsim.folder / "other.html").read_text()
    assert " ".join(screen.split()).count(data_of(page)["answer"]["verdict"][0]) == 1
    assert re.findall(r"\w+://[\w.]+", page) == ["http://www.w3.org"]  # the name of SVG


def test_merged_shards_give_the_page_of_the_whole(rigsim):
    for shard in (1, 2):
        rigsim(*SCALE, "--shard", f"{shard}/2", "-o", f"{shard}.h5")
    assert rigsim("merge", "1.h5", "2.h5", "--report", "-").stdout == rigsim(*SCALE, "--report", "-").stdout


def test_thinning_keeps_the_time_of_each_kind_of_work(rigsim):
    large = ["--set", "training.global_batch=1024", "--timeline-ranks", "all"]
    run = rigsim.json(*RUN, *large, "--report", "page.html")
    page = (rigsim.folder / "page.html").read_text()
    data = data_of(page)
    (timeline,) = data["timelines"]
    lanes = [lane for rank in timeline["ranks"] for lane in rank["lanes"]]
    assert timeline["rows"] > 200_000 and len(page) < 2_000_000
    assert 10_000 < sum(len(lane["slices"]) for lane in lanes) == timeline["slices"] <= 40_000

    seconds, rows = dict.fromkeys(run["breakdown_s"], 0.0), 0
    for lane in lanes:
        for gap, length, _, _, _, code, *mix in lane["slices"]:
            assert gap >= 0 and (not mix or length <= timeline["grain_s"] * 1e9 + 1)
            rows += code if mix else 1
            mix = mix or [timeline["operations"][code]["work"], length]
            for work, time_ns in zip(mix[::2], mix[1::2], strict=True):
                seconds[data["work"][work]["name"]] += (lane["stream"] == "compute") * time_ns / 1e9 / 2
    assert rows == timeline["rows"]
    assert seconds == pytest.approx(run["breakdown_s"], rel=1e-4, abs=1e-7)


def test_a_page_holds_at_most_64_ranks_and_knows_it(rigsim):
    large = ["--cluster", "128xa100", "--set", "training.global_batch=256", "--timeline-ranks", "all"]
    (timeline,) = data_of(rigsim("run", *JOB, *large, "--report", "-").stdout)["timelines"]
    assert (len(timeline["ranks"]), timeline["ranks_cut"], timeline["job_ranks"]) == (64, True, 128)


@pytest.mark.unsanitized
def test_a_large_sweep_keeps_a_grid_through_its_fastest_point(rigsim):
    axes = ["--vary", "training.seq_len=1..600:+1", "--vary", "training.precision=fp32,bf16"]
    answer = rigsim.json(
        "sweep", *JOB, "--cluster", "1xa100", *axes, "--set", "model.layers=1", "--report", "page.html"
    )
    data = data_of((rigsim.folder / "page.html").read_text())
    fastest = max(answer["results"], key=lambda row: row["tokens_per_s"])["point"]
    assert data["focus"] == fastest and data["answer"]["points"] == 1200
    kept = [point for point in range(1200) if point // 2 % 2 == fastest // 2 % 2]
    assert [row["point"] for row in data["answer"]["results"]] == kept


@pytest.mark.parametrize("exists", [False, True])
def test_an_interrupted_sweep_writes_its_rows_but_replaces_no_page(rigsim, exists):
    path = rigsim.folder / "page.html"
    if exists:
        path.write_text("old")
    command = [rigsim.path, *COMMANDS["sweep"], "--vary", "simulation.seed=1..1000:+1", "--threads", "1"]
    command += ["--set", "simulation.jitter=0.05", "--set", "simulation.steps=50", "--report", path]
    screen, terminal = pty.openpty()  # the progress bar tells when rows are finished
    environment = {key: value for key, value in rigsim.environment.items() if key != "NO_COLOR"}
    environment["TERM"] = "xterm"
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=terminal, env=environment) as process:
        os.close(terminal)
        seen = b""
        while not re.search(rb" [1-9]\d* of 3000", seen):
            seen += os.read(screen, 4096)
        process.terminate()
    os.close(screen)
    if exists:
        assert path.read_text() == "old"
    else:
        answer = data_of(path.read_text())["answer"]
        assert answer["interrupted"] and 0 < len(answer["results"]) < 3000


def test_what_is_refused(rigsim):
    assert "rigsim merge" in rigsim.refuses(*SCALE, "--shard", "1/2", "--report", "a.html")
    assert "--csv" in rigsim.refuses(*SCALE, "--report", "-", "--csv")
    assert "a.html" in rigsim.refuses(*RUN, "--report", "a.html", "--trace", "a.html")
    for command in (RUN, COMMANDS["compare"]):
        assert "0..1" in rigsim.refuses(*command, "--report", "a.html", "--timeline-ranks", "2")
    assert not list(rigsim.folder.iterdir())
    (rigsim.folder / "job.yaml").write_text("{model: gpt2, cluster: 1xa100}")
    rigsim.refuses("run", "job.yaml", "--report", "job.yaml")
    assert (rigsim.folder / "job.yaml").read_text() == "{model: gpt2, cluster: 1xa100}"
