"""What a reader of the page sees and can do."""

import json
import re

import pytest

pytestmark = pytest.mark.unsanitized

JOB = ["--model", "gpt2", "--set", "training={global_batch: 16, micro_batch: 2}", "--set", "parallel.zero=1"]
PIPELINE = ["run", *JOB, "--cluster", "4xa100", "--set", "parallel.pipeline=2"]
PIPELINE += ["--set", "software.stack=megatron"]
SWEEP = ["sweep", *JOB, "--cluster", "2xa100"]
IMPOSSIBLE = "{gpu: a100, gpus_per_node: 4, name: too old, software: {attention: flash3}}"
TOO_SMALL = "{gpu: {base: a100, memory: 2 GiB}, gpus_per_node: 2, name: small}"
SIZES = {"µs": 1e-6, "ms": 1e-3, "s": 1, "minutes": 60, "hours": 3600, "days": 86400, "k": 1e3, "M": 1e6}
SIZES |= {"KiB": 2**10, "MiB": 2**20, "GiB": 2**30, "%": 0.01}
PAGES = {
    "run": PIPELINE,
    "does not fit": ["run", *JOB, "--cluster", TOO_SMALL],
    "no price": ["run", *JOB, "--cluster", "1xtpu-v4"],
    "images": ["run", "--model", "resnet-50", "--cluster", "2xa100", "--set", "reliability.enabled=true"],
    "rl": [
        "run",
        "--model",
        "nature-cnn",
        "--cluster",
        "2xa100",
        "--set",
        "rl={env: atari, rollout_steps: 8}",
    ],
    "compare": ["compare", *JOB, "2xa100", TOO_SMALL, IMPOSSIBLE],
    "none fits": ["compare", *JOB, TOO_SMALL, IMPOSSIBLE],
    "plan": ["plan", *JOB, "--cluster", "2xa100"],
    "scale": ["scale", *JOB, "--cluster", "8xa100", "--gpus", "1,2,4,8"],
    "sweep": [*SWEEP, "--vary", "training.seq_len=64..1024:+64", "--vary", "training.precision=bf16,fp8"],
}


def figure(text):
    """The first figure of a text, in seconds, bytes or plain numbers."""
    number, unit = re.search(r"([\d,.]+) ?([A-Za-zµ%]*)", text).groups()
    return float(number.replace(",", "")) * SIZES.get(unit, 1)


def shown(value):
    return pytest.approx(value, rel=0.0051)


def texts(page, selector):
    return page.locator(selector).all_inner_texts()


def table_of(page, section):
    headings = texts(page, f"#{section} thead th")
    cells = texts(page, f"#{section} tbody td")
    return [dict(zip(headings, cells[at:], strict=False)) for at in range(0, len(cells), len(headings))]


def drawn(page, section, mark):
    """Where each mark starts and ends, read off the chart's own axis."""
    top = figure(texts(page, f"#{section} .axis span")[-1])
    shares = page.locator(f"#{section} .{mark}").evaluate_all(
        """(marks) => marks.map((mark) => {
            const own = mark.getBoundingClientRect(), track = mark.parentNode.getBoundingClientRect();
            return [own.left, own.right].map((x) => (x - track.left) / track.width);
        })"""
    )
    return [pytest.approx([top * share for share in pair], abs=top / 150) for pair in shares]


@pytest.mark.parametrize("kind", PAGES)
def test_every_kind_of_page_is_whole_on_a_laptop_and_a_phone(report, kind):
    page, answer = report(*PAGES[kind])
    assert " ".join(page.inner_text("#verdict").split()) == " ".join(answer["verdict"]) != ""
    assert set(answer.get("assumptions", [])) <= set(texts(page, "#assumptions li")) != set()
    for width in (1200, 360):
        page.set_viewport_size({"width": width, "height": 900})
        page.settle()
        assert page.evaluate("document.documentElement.scrollWidth") == width
        assert not re.search(r"NaN|undefined|(?<!=)null|Infinity|\[object", page.inner_text("body"))
        assert not re.search(r"NaN|Infinity", page.inner_html("main"))
        assert all(re.search(r"[a-zA-Z]{2}", axis) for axis in texts(page, ".axis"))
        assert page.locator("#memory .part").count() > 0 and page.locator("canvas").is_visible()


def test_the_figures_of_a_run_are_the_jsons(report):
    page, run = report(*PIPELINE)
    rate, time, cost, _, step, _, _, power = map(figure, texts(page, "#figures .figure"))
    assert [rate, time, step] == shown([run["tokens_per_s"], run["job"]["time_s"], run["step_time_s"]])
    assert cost == pytest.approx(run["cost"]["job_usd"], abs=0.0051)
    assert power in (shown(run["power"]["mean_w"]), shown(run["power"]["mean_w"] / 1000))

    parts = [seconds for seconds in run["breakdown_s"].values() if seconds >= run["step_time_s"] / 2000]
    assert list(map(figure, texts(page, "#breakdown .value"))) == shown(parts)
    assert drawn(page, "breakdown", "part") == [[0, seconds * 1000] for seconds in parts]

    memory = dict(zip(texts(page, "#memory .label"), map(figure, texts(page, "#memory .value")), strict=True))
    for part in ("weights", "optimizer", "activations", "runtime"):
        assert memory[part] == shown(run["memory"]["parts_bytes"][part])
    assert drawn(page, "memory", "limit") == [[80, 80]]

    tokens = 16 * 1024
    ends = [tokens / run["range"]["step_time_high_s"], tokens / run["range"]["step_time_low_s"]]
    assert drawn(page, "rate", "whisker") == [ends]


def test_a_row_that_does_not_fit_or_cannot_run_offers_no_speed(report):
    page, answer = report(*PAGES["compare"])
    fits, _, impossible = answer["results"]
    rows = table_of(page, "results")
    assert figure(rows[0]["tokens/s"]) == shown(fits["tokens_per_s"])
    assert [row["plan"] for row in rows] == [fits["plan"], "does not fit", "impossible"]
    assert [row["tokens/s"] + row["cost"] for row in rows[1:]] == ["\N{EN DASH}" * 2] * 2
    assert drawn(page, "rate", "part") == [[0, fits["tokens_per_s"]]]
    assert texts(page, "#impossible li") == [f"too old: {impossible['reason']}"]
    assert texts(page, "#remarks li") == answer["remarks"]
    assert figure(table_of(page, "money")[0]["price"]) == shown(fits["cost"]["price_usd"])


def test_a_scaling_curve_has_each_point_at_its_height(report):
    page, answer = report(*PAGES["scale"])
    ticks = page.locator("#efficiency text[text-anchor=end]")
    zero, top = (float(tick.get_attribute("y")) - 4 for tick in (ticks.first, ticks.last))
    heights = [float(point.get_attribute("cy")) for point in page.locator("#efficiency circle").all()]
    shares = [float(ticks.last.text_content()) / 100 * (zero - y) / (zero - top) for y in heights]
    assert shares == shown([row["relative_efficiency"] for row in answer["results"]])
    page.locator("#rate circle").last.hover()
    label, rate, _ = texts(page, "#tooltip div")
    assert (label, figure(rate)) == ("8 GPUs", shown(answer["results"][-1]["tokens_per_s"]))


def test_a_heat_map_follows_the_menus(report):
    axes = ["training.seq_len=512,128,256", "training.precision=bf16,fp32", "software.compile=false,true"]
    page, answer = report(*SWEEP, *(word for axis in axes for word in ("--vary", axis)))
    rates = {tuple(row["varied"].values()): row["tokens_per_s"] for row in answer["results"]}

    def expected(compiled):
        return [rates[length, kind, compiled] for kind in ("bf16", "fp32") for length in (128, 256, 512)]

    fastest = max(rates, key=rates.get)[2]
    assert list(map(figure, texts(page, "#rate-map td"))) == shown(expected(fastest))
    page.get_by_label("held at").select_option(index=int(not fastest))
    page.settle()
    assert list(map(figure, texts(page, "#rate-map td"))) == shown(expected(not fastest))


def test_the_timeline_zooms_pans_and_describes_what_is_under_the_pointer(report, rigsim):
    page, _ = report(*PIPELINE, "--trace", "trace.json")
    events = json.loads((rigsim.folder / "trace.json").read_text())["traceEvents"]
    rows = [event for event in events if "category" in event.get("args", {})]
    zero, end = min(row["ts"] for row in rows), max(row["ts"] + row["dur"] for row in rows)
    kernel = max(
        (row for row in rows if row["pid"] == 1 and "flops" in row["args"]), key=lambda row: row["dur"]
    )
    assert page.locator(".thinned").count() == 0

    def window():
        page.settle()
        length, _, start = re.match(r"Showing (.*) of (.*), from (.*)", page.inner_text("#window")).groups()
        return figure(start.replace("the start", "0")), figure(length)

    whole = (end - zero) / 1e6
    assert window() == (0, shown(whole))
    canvas = page.locator("canvas")
    canvas.scroll_into_view_if_needed()
    box, share = canvas.bounding_box(), (kernel["ts"] + kernel["dur"] / 2 - zero) / (end - zero)
    plot_width = box["width"] - 118
    x, y = round(box["x"] + 112 + share * plot_width), round(box["y"] + 66)
    picture = canvas.evaluate("(canvas) => canvas.toDataURL()")
    page.mouse.dblclick(x, y)
    start, length = window()
    assert (start, length) == (pytest.approx(0.75 * share * whole, abs=whole / 200), shown(whole / 4))
    assert canvas.evaluate("(canvas) => canvas.toDataURL()") != picture

    page.mouse.move(x + 1, y)
    name, _, when, *_ = texts(page, "#tooltip div")
    assert (name, figure(when)) == (kernel["name"].replace("_", " "), shown(kernel["dur"] / 1e6))
    colour = canvas.evaluate("(c, x) => [...c.getContext('2d').getImageData(x, 58, 1, 1).data]", x - box["x"])
    assert bytes(colour[:3]).hex() == {"forward": "56b4e9", "backward": "0072b2"}[kernel["args"]["phase"]]

    page.mouse.down()
    page.mouse.move(x + 1 - 100, y)
    page.mouse.up()
    assert window()[0] == pytest.approx(start + 100 / plot_width * length, abs=whole / 300)
    page.keyboard.down("Control")
    page.mouse.wheel(0, -100)
    page.keyboard.up("Control")
    assert window()[1] < 0.8 * length
    page.get_by_role("button", name="Reset").click()
    assert window() == (0, shown(whole))


def test_a_large_job_says_that_it_was_thinned(report):
    large = ["--set", "training.global_batch=512", "--timeline-ranks", "all"]
    page, _ = report(*PIPELINE, *large)
    operations, drawn = map(figure, re.findall(r"\d[\d,]*", page.inner_text(".thinned"))[:2])
    assert operations > drawn > 0
    tooltips = []
    for x in range(500, 520):
        page.locator("canvas").hover(position={"x": x, "y": 66})
        tooltips.append(page.inner_text("#tooltip"))
        if "merged" in tooltips[-1]:
            break
    assert re.match(r"\d+ operations, merged\n.*: \d+%", tooltips[-1])


@pytest.mark.parametrize("command", ["run", "compare", "plan", "scale", "sweep"])
def test_names_stay_text(report, named_job, command):
    arguments, names = named_job(command)
    page, _ = report(*arguments)
    assert page.title() == page.inner_text("h1") == names["scenario"]
    assert page.evaluate("window.ran") is None
    assert page.locator("script").count() == 2 and page.locator("img, b").count() == 0
    assert names["cluster"] in page.inner_text(".kicker") or command == "scale"  # which renames it
    assert names["model"] in page.inner_text("body")
    assert page.locator("#assumptions").is_visible()


def test_a_figure_that_rounds_up_takes_the_next_unit(report):
    page, _ = report("run", *JOB, "--cluster", "1xa100")
    figures = "[amountText(999.7e6), amountText(999.7e6, 4), metricText(999.7, 'W'), timeText(0.9997)]"
    assert page.evaluate(figures) == ["1B", "999.7M", "1 kW", "1 s"]


def test_a_paced_service_shows_no_scaling(report):
    page, _ = report("run", "--model=gpt2", "--cluster=2xa100", "--set=inference={request_rate: 1}")
    assert "Memory" in texts(page, "#figures dt") and "Scaling efficiency" not in texts(page, "#figures dt")
