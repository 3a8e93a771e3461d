#!/usr/bin/env python3
"""Captures the zoo's recorded models again: all of them, or those named. Nothing is downloaded.

    scripts/install_torch.sh zoo
    .venv-torch/bin/python scripts/capture_zoo.py [NAME...]

The sizes restate each model's published configuration; models/zoo/captured.yaml gives the sources.
"""

import argparse
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import diffusers
import timm
import torch
import torchvision
import transformers

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT / "analysis" / "python"))
import rigsim  # noqa: E402

BATCH = 2
OBJECTS = 8  # in an image; COCO has 7 on average
IMAGE_TOKEN = 32000


class Entry(NamedTuple):
    build: Callable[[], Any]
    inputs: dict[str, Any]
    dtype: Any = torch.float32  # in which its weights are published


def floats(*shape: int, dtype: Any = torch.float32) -> Any:
    return torch.empty(BATCH, *shape, dtype=dtype, device="meta")


def halves(*shape: int) -> Any:
    return floats(*shape, dtype=torch.bfloat16)


def integers(*shape: int) -> Any:
    return torch.ones(BATCH, *shape, dtype=torch.int64)


def detection_inputs(side: int, masks: bool) -> dict[str, Any]:
    corners = [[i / 16, i / 16, (i + 2 + i % 3) / 12, (i + 3) / 12] for i in range(OBJECTS)]
    target = {"boxes": side * torch.tensor(corners), "labels": torch.arange(1, OBJECTS + 1)}
    if masks:
        target["masks"] = torch.ones(OBJECTS, side, side, dtype=torch.uint8)
    return {"images": list(floats(3, side, side)), "targets": [target] * BATCH}


def with_cross_entropy(module: Any) -> Any:
    """For a module that returns only its logits."""

    def loss(_: Any, __: Any, output: Any) -> Any:
        heads = output.values() if isinstance(output, dict) else [output]
        return sum(
            torch.nn.functional.cross_entropy(x, torch.zeros_like(x[:, 0], dtype=torch.int64)) for x in heads
        )

    module.register_forward_hook(loss)
    return module


def sdxl() -> Any:
    return diffusers.UNet2DConditionModel(
        sample_size=128,
        block_out_channels=(320, 640, 1280),
        down_block_types=("DownBlock2D", "CrossAttnDownBlock2D", "CrossAttnDownBlock2D"),
        up_block_types=("CrossAttnUpBlock2D", "CrossAttnUpBlock2D", "UpBlock2D"),
        transformer_layers_per_block=(1, 2, 10),
        attention_head_dim=(5, 10, 20),
        cross_attention_dim=2048,
        use_linear_projection=True,
        addition_embed_type="text_time",
        addition_time_embed_dim=256,
        projection_class_embeddings_input_dim=2816,
    )


def whisper_small() -> Any:
    sizes = {"layers": 12, "attention_heads": 12, "ffn_dim": 3072}
    halves_alike = {f"{part}_{key}": size for part in ("encoder", "decoder") for key, size in sizes.items()}
    return transformers.WhisperForConditionalGeneration(
        transformers.WhisperConfig(d_model=768, **halves_alike)
    )


DETECTION = torchvision.models.detection
UNTRAINED = {"weights": None, "weights_backbone": None}
CAPTION = torch.tensor([[IMAGE_TOKEN] * 576 + [5] * 448] * BATCH)
DETR_BOXES = torch.tensor([[0.2 + i / 16, 0.5, 0.2, 0.3] for i in range(OBJECTS)])
ZOO = {
    "sd-1.5": Entry(
        lambda: diffusers.UNet2DConditionModel(sample_size=64, cross_attention_dim=768),
        {"sample": floats(4, 64, 64), "timestep": integers(), "encoder_hidden_states": floats(77, 768)},
    ),
    "sdxl": Entry(
        sdxl,
        {
            "sample": floats(4, 128, 128),
            "timestep": integers(),
            "encoder_hidden_states": floats(77, 2048),
            "added_cond_kwargs": {"text_embeds": floats(1280), "time_ids": floats(6)},
        },
    ),
    "flux.1-dev": Entry(
        lambda: diffusers.FluxTransformer2DModel(guidance_embeds=True),
        {
            "hidden_states": halves(4096, 64),
            "encoder_hidden_states": halves(512, 4096),
            "pooled_projections": halves(768),
            "timestep": halves(),
            "guidance": halves(),
            "img_ids": halves(4096, 3)[0],
            "txt_ids": halves(512, 3)[0],
        },
        torch.bfloat16,
    ),
    "dit-xl-2": Entry(
        lambda: diffusers.DiTTransformer2DModel(out_channels=8),
        {"hidden_states": floats(4, 32, 32), "timestep": integers(), "class_labels": integers()},
    ),
    "wan2.1-t2v-1.3b": Entry(
        lambda: diffusers.WanTransformer3DModel(num_attention_heads=12, ffn_dim=8960, num_layers=30),
        {
            "hidden_states": halves(16, 21, 60, 104),
            "timestep": integers(),
            "encoder_hidden_states": halves(512, 4096),
        },
        torch.bfloat16,
    ),
    "mask-rcnn-r50": Entry(
        lambda: DETECTION.maskrcnn_resnet50_fpn(**UNTRAINED), detection_inputs(800, masks=True)
    ),
    "retinanet-r50": Entry(
        lambda: DETECTION.retinanet_resnet50_fpn(**UNTRAINED), detection_inputs(800, masks=False)
    ),
    "detr-r50": Entry(
        lambda: transformers.DetrForObjectDetection(transformers.DetrConfig(num_labels=91)),
        {
            "pixel_values": floats(3, 800, 800),
            "labels": [{"class_labels": torch.arange(OBJECTS), "boxes": DETR_BOXES}] * BATCH,
        },
    ),
    "deeplabv3-r50": Entry(
        lambda: with_cross_entropy(
            torchvision.models.segmentation.deeplabv3_resnet50(**UNTRAINED, aux_loss=True)
        ),
        {"x": floats(3, 520, 520)},
    ),
    "segformer-b0": Entry(
        lambda: transformers.SegformerForSemanticSegmentation(transformers.SegformerConfig(num_labels=150)),
        {"pixel_values": floats(3, 512, 512), "labels": integers(512, 512)},
    ),
    "videomae-base": Entry(
        lambda: transformers.VideoMAEForVideoClassification(transformers.VideoMAEConfig(num_labels=400)),
        {"pixel_values": floats(16, 3, 224, 224), "labels": integers()},
    ),
    "whisper-small": Entry(
        whisper_small, {"input_features": floats(80, 3000), "labels": integers(128), "use_cache": False}
    ),
    "clip-vit-b-32": Entry(
        lambda: transformers.CLIPModel(transformers.CLIPConfig()),
        {"pixel_values": floats(3, 224, 224), "input_ids": integers(77), "return_loss": True},
    ),
    "swin-tiny": Entry(
        lambda: with_cross_entropy(timm.create_model("swin_tiny_patch4_window7_224")),
        {"x": floats(3, 224, 224)},
    ),
    "llava-1.5-7b": Entry(
        lambda: transformers.LlavaForConditionalGeneration(
            transformers.LlavaConfig(text_config=transformers.LlamaConfig(vocab_size=32064))
        ),
        {"input_ids": CAPTION, "labels": CAPTION, "pixel_values": halves(3, 336, 336), "use_cache": False},
        torch.bfloat16,
    ),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("names", nargs="*", metavar="NAME")
    names = parser.parse_args().names or list(ZOO)
    if unknown := set(names) - set(ZOO):
        parser.error(f"unknown: {', '.join(sorted(unknown))}; the names are {', '.join(ZOO)}")
    for name in names:
        entry = ZOO[name]
        torch.set_default_dtype(entry.dtype)
        with torch.device("meta"):
            module = entry.build().train()
        torch.set_default_dtype(torch.float32)
        path = ROOT / "models" / "zoo" / "captured" / f"{name}.json"
        model = rigsim.capture(module, kwargs=entry.inputs, name=name)
        if model.unknown_operators:
            sys.exit(f"{name}: give these a kind in rigsim/capture/operators.py: {model.unknown_operators}")
        model.save(path)
        print(model, flush=True)


if __name__ == "__main__":
    main()
