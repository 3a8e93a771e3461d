"""Draws the pictures of the manual: make_images.py [FOLDER], by default docs/images."""

import io
import sys
from pathlib import Path

from matplotlib.figure import Figure
from PIL import Image

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT / "analysis" / "python"))
import rigsim  # noqa: E402

PIPELINE = {
    "model": "llama-3.1-70b",
    "cluster": "8xdgx-h100",
    "training": {"seq_len": 4096, "global_batch": 16, "micro_batch": 1},
    "parallel": {"data": 2, "tensor": 8, "pipeline": 4, "sequence": True, "zero": 1},
    "software": {"stack": "megatron"},
}
CHOICE = {
    "model": "llama-3.1-8b",
    "clusters": ["8xa100", "16xa100", "4xh100", "8xh100"],
    "training": {"tokens": 10e9},
}
SERVICE = {"model": "llama-3.1-8b", "cluster": "1xh100", "inference": {"concurrency": 32}}


def save(figure: Figure, path: Path) -> None:
    """With a palette, which takes a third of the space."""
    drawn = io.BytesIO()
    figure.savefig(drawn, dpi=140, bbox_inches="tight", pad_inches=0.15)
    Image.open(drawn).convert("RGB").quantize(256, Image.Quantize.MAXCOVERAGE).save(path, optimize=True)


def main() -> None:
    folder = Path(sys.argv[1]) if len(sys.argv) > 1 else ROOT / "docs" / "images"
    save(rigsim.plot.gantt(rigsim.run(PIPELINE)), folder / "pipeline.png")
    save(rigsim.plot.cost(rigsim.compare(CHOICE)), folder / "cost.png")
    save(rigsim.plot.latency(rigsim.run(SERVICE)), folder / "latency.png")


if __name__ == "__main__":
    main()
