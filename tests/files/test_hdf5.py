"""-o FILE.h5, read with plain h5py, xarray and h5dump."""

import json
import re
import resource
import subprocess

import h5py
import numpy as np
import pandas as pd
import pytest
import xarray

STAGES, MICRO_BATCHES, LAYERS, TOKENS, HIDDEN = 2, 4, 4, 2 * 256, 512
PIPELINE = {
    "model": {"type": "transformer", "layers": LAYERS, "hidden": HIDDEN, "heads": 8, "vocab": 4096},
    "cluster": "8xa100",
    "training": {"seq_len": 256, "global_batch": 16, "micro_batch": 2},
    "parallel": {"data": 2, "tensor": 2, "pipeline": STAGES, "sequence": True},
    "software": {"stack": "megatron"},
    "simulation": {"steps": 3},
}
JOBS = {
    "pipeline": PIPELINE,
    "jitter": {**PIPELINE, "simulation": {"steps": 3, "jitter": 0.1}},
    "interleaved": {**PIPELINE, "parallel": {"data": 4, "pipeline": 2, "chunks": 2, "zero": 1}},
    "fsdp": {**PIPELINE, "parallel": {"zero": 3}, "software": {}, "cluster": "4x3090"},
    "one GPU": {**PIPELINE, "parallel": {}, "cluster": "1xa100"},
    "images": {
        "model": "resnet-18",
        "cluster": "2xa100",
        "training": {"global_batch": 128, "micro_batch": 64},
        "parallel": {"data": 2},
        "input": {"loader": "dali-gpu"},
        "simulation": {"steps": 3},
    },
}


ACTORS = {
    "model": {"type": "mlp", "hidden": [64, 64]},
    "cluster": "2xdgx-a100",
    "parallel": {},
    "rl": {
        "mode": "async",
        "env": "mujoco-humanoid",
        "envs": 64,
        "rollout_steps": 4,
        "minibatches": 1,
        "epochs": 1,
        "actor_gpus": 8,
        "cpu_nodes": 1,
    },
    "simulation": {"steps": 3},
}


def write(rigsim, job, *flags, name="run.h5"):
    rigsim("run", "-", "-o", name, *flags, stdin=json.dumps(job))
    return h5py.File(rigsim.folder / name)


def table(group):
    return pd.DataFrame(
        {
            name: np.array(column.attrs["labels"])[column[:]] if "labels" in column.attrs else column[:]
            for name, column in group.items()
        }
    )


def summary(file):
    return json.loads(file["summary"][()])


def datasets(file):
    found = []
    file.visititems(lambda _, item: found.append(item) if isinstance(item, h5py.Dataset) else None)
    return found


@pytest.fixture(scope="module", params=JOBS)
def any_run(request, module_rigsim):
    return write(module_rigsim, JOBS[request.param], name=f"{request.param}.h5")


@pytest.fixture(scope="module")
def pipeline(module_rigsim):
    return write(module_rigsim, PIPELINE)


def test_the_printed_step_time_is_in_the_timeline(rigsim):
    screen = rigsim("run", "-", "-o", "run.h5", stdin=json.dumps(PIPELINE)).stdout
    number, unit = re.search(r"([\d.]+)\s+(m?s)\s+a\s+step", screen).groups()
    with h5py.File(rigsim.folder / "run.h5") as file:
        rows = table(file["timeline"])
        ends = (rows.start_s + rows.duration_s).groupby(rows.step).max()
        steps_s = np.diff(ends, prepend=rows.start_s.min())
        assert steps_s.mean() == pytest.approx(float(number) * {"s": 1, "ms": 1e-3}[unit], rel=0.005)
        assert steps_s == pytest.approx(file["step_time_s"][:], rel=1e-9)
        assert (file.attrs["format"], file.attrs["format_version"]) == ("rigsim", 1)


def test_summary_and_scenario_give_the_printed_answer(rigsim, pipeline):
    printed = rigsim.json("run", "-", stdin=json.dumps(PIPELINE))
    assert summary(pipeline) == printed
    assert rigsim.json("run", "-", stdin=pipeline["scenario"][()])["step_time_s"] == printed["step_time_s"]


def test_rows_of_a_stream_never_overlap_and_the_main_one_has_no_gaps(any_run):
    for (_, stream), rows in table(any_run["timeline"]).groupby(["rank", "stream"]):
        gaps = rows.start_s.to_numpy()[1:] - (rows.start_s + rows.duration_s).to_numpy()[:-1]
        assert (rows.duration_s >= 0).all() and (gaps > -1e-12).all()
        assert stream != "compute" or (gaps < 1e-12).all()


def test_the_main_stream_adds_up_to_the_breakdown(any_run):
    rows, answer = table(any_run["timeline"]), summary(any_run)
    rows = rows[rows.stream == "compute"]
    weights = table(any_run["ranks"]).simulated_rank.value_counts() / answer["gpus"]
    seconds = (rows.duration_s * rows["rank"].map(weights)).groupby(rows.category).sum() / 3
    assert dict(seconds) == pytest.approx({k: v for k, v in answer["breakdown_s"].items() if v}, rel=1e-3)


def test_memory_reaches_the_printed_peak_and_no_more(any_run):
    samples = table(any_run["memory"])
    assert samples.allocated_bytes.max() == pytest.approx(summary(any_run)["memory"]["allocated_bytes"])
    assert all(own.time_s.is_monotonic_increasing for _, own in samples.groupby("rank"))


def test_links_stay_within_capacity_and_cover_the_steps(any_run):
    links = any_run["links"]
    assert links["utilisation"][:].max(initial=0) <= 1 + 1e-6
    assert links["duration_s"][:].sum() == pytest.approx(any_run["step_time_s"][:].sum())
    assert links["time_s"][0] == any_run["step_start_s"][0]


def test_a_ring_puts_its_share_of_each_collective_on_the_link(rigsim):
    """An all-reduce of S bytes over n ranks sends 2(n-1)/n × S from each."""
    software = {"collective_algorithm": "ring"}
    file = write(rigsim, {**PIPELINE, "parallel": {"data": 8}, "software": software})
    rows, links = table(file["timeline"]), file["links"]
    reduced = rows.bytes[rows.kind == "collective"].sum()
    link = list(links["name"].asstr()).index("node 0 GPU 0 NVLink out")
    assert reduced > 0
    assert links["bytes"][link].sum() == pytest.approx(2 * 7 / 8 * reduced, rel=1e-3)


def test_labels_follow_the_pipeline(pipeline):
    rows, ranks = table(pipeline["timeline"]), table(pipeline["ranks"])
    assert ranks[["tensor", "data", "pipeline"]].to_numpy().tolist() == [
        [rank % 2, rank // 2 % 2, rank // 4] for rank in range(8)
    ]
    assert list(ranks.simulated_rank) == [0] * 4 + [4] * 4
    assert list(ranks["rank"][ranks.recorded == 1]) == sorted(set(rows["rank"])) == [0, 4]
    forward = rows[(rows.kind == "kernel") & (rows.phase == "forward") & (rows.layer >= 0)]
    assert dict(forward.groupby("rank").layer.agg(set)) == {0: {0, 1}, 4: {2, 3}}
    assert set(forward.micro_batch) == set(range(MICRO_BATCHES))
    sends = rows[(rows.kind == "send") & (rows.step == 0)]
    assert dict(sends.groupby(["rank", "peer", "phase"]).size()) == {
        (0, 4, "forward"): MICRO_BATCHES,
        (4, 0, "backward"): MICRO_BATCHES,
    }
    # 16-bit activations, split over two tensor ranks.
    assert set(sends.bytes) == {TOKENS * HIDDEN * 2 / 2}


def test_actors_and_environments_have_ranks_but_no_place_in_the_layout(rigsim):
    file = write(rigsim, ACTORS)
    ranks, rows = table(file["ranks"]).set_index("rank"), table(file["timeline"])
    assert list(ranks.data[ranks.role == "learner"]) == list(range(8))
    assert set(ranks.data[ranks.role != "learner"]) == {-1}
    remote = ranks[ranks.role == "environments"]
    assert set(remote.gpu) == {-1} and set(remote.node) == {2}
    assert {name[:12] for name in rows.stream[rows["rank"].isin(remote.index)]} == {"environments"}
    assert set(file["memory/rank"][:]) == set(range(16))
    sent = rows[rows.stream == "send_rollouts"]
    assert (set(sent["rank"].map(ranks.role)), set(sent.peer.map(ranks.role))) == ({"actor"}, {"learner"})


def test_a_slow_gpu_is_slow_in_the_timelines_of_a_study(rigsim):
    job = {**PIPELINE, "faults": {"slow_gpus": [{"gpu": 1, "speed": 0.5}]}}
    rigsim(
        "compare",
        "-",
        "8xa100",
        "8xh100",
        "-o",
        "x.h5",
        "--timelines",
        "--timeline-ranks",
        "0,1",
        stdin=json.dumps(job),
    )
    rows = table(h5py.File(rigsim.folder / "x.h5")["timelines/0/timeline"]).query("kind == 'kernel'")
    seconds = rows.groupby("rank").duration_s.sum()
    assert seconds[1] / seconds[0] == pytest.approx(2, rel=0.05)


def test_kernels_carry_the_flops_of_the_products(pipeline):
    """A GPT layer's products take 24 h² FLOPs a token; attention adds at most 4 s h."""
    rows = table(pipeline["timeline"]).query("phase == 'forward' and layer == 1 and micro_batch == 0")
    per_token = 2 * rows.flops[rows.step == 0].sum() / TOKENS
    assert 24 * HIDDEN**2 < per_token <= 1.01 * (24 * HIDDEN**2 + 4 * 256 * HIDDEN)


def test_a_folded_rank_gets_the_rows_that_it_has_unfolded(rigsim):
    flags = ("--timeline-ranks", "3,6..7", "--timeline-steps", "0..2:+2")
    folded = table(write(rigsim, PIPELINE, *flags)["timeline"])
    unfolded = table(write(rigsim, PIPELINE, *flags, "--set", "simulation.fold=false")["timeline"])
    assert (set(folded["rank"]), set(folded.step)) == ({3, 6, 7}, {0, 2})
    ordered = [
        rows[rows.kind != "wait"]
        .sort_values(["rank", "stream", "row"])
        .drop(columns="row")
        .reset_index(drop=True)
        for rows in (folded, unfolded)
    ]
    pd.testing.assert_frame_equal(*ordered, rtol=1e-3)


def test_links_follow_the_chosen_steps(rigsim, pipeline):
    file = write(rigsim, PIPELINE, "--timeline-steps", "1")
    assert file["links/time_s"][0] == file["step_start_s"][1]
    assert file["links/bytes"][:].sum() == pytest.approx(pipeline["links/bytes"][:].sum() / 3)


@pytest.mark.parametrize(
    ("flags", "named"),
    [
        ("-o x.h5 --timeline-ranks 8", "0..7"),
        ("--trace x.json --timeline-steps 3", "simulation.steps=4"),
        ("-o x.h5 --timeline-ranks 3..1", "3..1"),
        ("-o x.h5 --timeline-ranks 1,", "--timeline-ranks 1,"),
        ("-o x.h5 --timeline-ranks 0..4:+0", "0..4:+0"),
        ("-o x.h5 --timeline-steps 99999999999999999999", "--timeline-steps 9999"),
        ("--timeline-ranks 0", "-o FILE.h5"),
        ("-o - --json", "--json"),
        ("-o same --trace same", "same"),
    ],
)
def test_bad_flags_write_nothing(rigsim, flags, named):
    assert named in rigsim.refuses("run", "-", *flags.split(), stdin=json.dumps(PIPELINE))
    assert not list(rigsim.folder.iterdir())


def test_a_rerun_gives_the_same_bytes_with_no_time_in_them(rigsim):
    file = write(rigsim, JOBS["jitter"], name="a.h5")
    with open(rigsim.folder / "b.h5", "wb") as piped:
        rigsim("run", "-", "-o", "-", "--threads", 1, stdin=json.dumps(JOBS["jitter"]), stdout=piped)
    assert (rigsim.folder / "a.h5").read_bytes() == (rigsim.folder / "b.h5").read_bytes()
    assert {h5py.h5o.get_info(item.id).ctime for item in [file, *file.values(), *datasets(file)]} == {0}


def check_conventions(file):
    for dataset in datasets(file):
        assert h5py.check_string_dtype(dataset.dtype) or dataset.attrs["units"], dataset.name
        assert dataset.is_scale or all(len(axis) == 1 for axis in dataset.dims), dataset.name
    with xarray.open_datatree(file.filename, engine="h5netcdf") as tree:
        assert not [name for node in tree.load().subtree for name in node.dims if "phony" in name]
    dump = subprocess.run(["h5dump", file.filename], capture_output=True, check=True)
    assert dump.stderr == b""


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("job", ["pipeline", "one GPU"])
def test_other_readers_need_no_help(rigsim, job):
    file = write(rigsim, JOBS[job])
    check_conventions(file)
    with xarray.open_dataset(file.filename, group="timeline", engine="h5netcdf") as rows:
        assert len(rows.to_dataframe()) == len(file["timeline/start_s"])


@pytest.mark.unsanitized
def test_a_timeline_larger_than_memory_is_streamed_and_compressed(rigsim):
    limit = 48 << 20
    job = json.dumps({**PIPELINE, "simulation": {"steps": 300}})
    flags = ("-o", "run.h5", "--timeline-ranks", "all", "--threads", 1)
    rigsim(
        "run",
        "-",
        *flags,
        stdin=job,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (limit, limit)),
    )
    with h5py.File(rigsim.folder / "run.h5") as file:
        raw_bytes = sum(column.nbytes for column in file["timeline"].values())
        assert file["timeline/row"][-1] == len(file["timeline/step"]) - 1 and file["timeline/step"][-1] == 299
    assert raw_bytes > limit
    assert (rigsim.folder / "run.h5").stat().st_size < raw_bytes / 5


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "study",
    [
        "compare 2xa100 4xh100",
        "plan --cluster 2xa100",
        "scale --cluster 8xa100 --gpus 1,2,4",
        "sweep --cluster 2xa100 --vary training.precision=bf16,fp8",
    ],
)
def test_a_study_has_its_table_and_on_request_its_timelines(rigsim, study):
    words = [*study.split(), "--set", "model={base: gpt2, layers: 2}", "--set", "training.global_batch=8"]
    printed = rigsim.json(*words, "-o", "table.h5")
    rigsim(*words, "-o", "full.h5", "--timelines", "--timeline-ranks", "1")
    plain, full = h5py.File(rigsim.folder / "table.h5"), h5py.File(rigsim.folder / "full.h5")
    assert summary(plain) == printed and "timelines" not in plain
    rows = printed["results"]
    assert list(plain["results/label"].asstr()) == [row["label"] for row in rows]
    np.testing.assert_array_equal(
        plain["results/step_time_s"], [row["step_time_s"] or np.nan for row in rows]
    )
    answered = {str(number): row for number, row in enumerate(rows) if row["step_time_s"]}
    assert set(full["timelines"]) == set(answered)
    for number, row in answered.items():
        run = full["timelines"][number]
        assert run["step_time_s"][:].mean() == pytest.approx(row["step_time_s"], rel=1e-9)
        assert set(run["timeline/rank"][:]) == ({1} if row["gpus"] > 1 else set())
    check_conventions(full)


def test_a_varied_key_with_the_name_of_a_result(rigsim):
    rigsim("sweep", "-", "--vary", "cluster=8xa100,8xh100", "-o", "x.h5", stdin=json.dumps(PIPELINE))
    results = h5py.File(rigsim.folder / "x.h5")["results"]
    assert list(results["varied_cluster"].asstr()) == ["8xa100", "8xh100"]
    assert results["cluster"].asstr()[1].startswith("8× H100")


@pytest.mark.parametrize(
    ("flags", "named"),
    [
        ("--timelines", "-o FILE.h5"),
        ("-o x.h5 --timeline-steps 0", "--timelines"),
        ("-o x.h5 --timelines --timeline-ranks 2", "0..1"),
    ],
)
def test_bad_flags_of_a_study_write_nothing(rigsim, flags, named):
    assert named in rigsim.refuses("compare", "--model", "gpt2", "1xa100", "2xa100", *flags.split())
    assert not list(rigsim.folder.iterdir())


# Machado, Oliveira and Fernandes (2009), at full severity, on linear RGB.
VISION = {
    "normal": np.eye(3),
    "protanopia": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deuteranopia": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritanopia": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}
RGB_TO_XYZ = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])


@pytest.mark.parametrize("vision", VISION)
def test_the_colours_of_work_stay_apart(pipeline, vision):
    colours = list(pipeline["categories/colour"].asstr())
    colours += sorted(set(pipeline["phases/colour"].asstr()) - set(colours))
    rgb = np.array([list(bytes.fromhex(colour[1:])) for colour in colours]) / 255
    linear = np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)
    xyz = np.clip(linear @ np.transpose(VISION[vision]), 0, 1) @ RGB_TO_XYZ.T / RGB_TO_XYZ.sum(axis=1)
    x, y, z = np.where(xyz > 0.008856, np.cbrt(xyz), 7.787 * xyz + 16 / 116).T
    lab = np.stack([116 * y, 500 * (x - y), 200 * (y - z)], axis=1)
    distances = np.linalg.norm(lab[:, None] - lab, axis=2)[np.triu_indices(len(lab), 1)]
    assert distances.min() > 15
