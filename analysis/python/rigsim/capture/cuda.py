"""Makes meta tensors take the routes that CUDA tensors do: autocast's rules, and the fused kernels."""

import contextlib
import warnings
from collections.abc import Callable, Iterator
from types import SimpleNamespace
from typing import Any
from unittest import mock

import torch
import torch.utils._device
import torch.utils.checkpoint

from .tensors import HALF, Tensor, mapped, operands

aten = torch.ops.aten
AUTOCAST_KEY = torch._C.DispatchKey.AutocastCPU

# Autocast's lists for CUDA, from ATen/autocast_mode.h.
IN_16_BITS = """conv1d conv2d conv3d conv1d.padding conv2d.padding conv3d.padding conv_transpose1d
conv_transpose2d.input conv_transpose3d.input convolution prelu addmm addmv addr matmul einsum mm mv linear
addbmm baddbmm bmm lstm_cell gru_cell lstm.input gru.input rnn_tanh.input rnn_relu.input
scaled_dot_product_attention _grouped_mm"""
IN_FP32 = """acos asin cosh erfinv exp expm1 log log10 log2 log1p reciprocal rsqrt sinh tan pow.Tensor_Scalar
pow.Tensor_Tensor pow.Scalar softplus layer_norm native_layer_norm rms_norm group_norm cosine_similarity
nll_loss nll_loss2d kl_div l1_loss smooth_l1_loss huber_loss mse_loss binary_cross_entropy_with_logits dist
cdist logsumexp upsample_nearest1d upsample_nearest2d upsample_nearest3d upsample_linear1d upsample_bilinear2d
upsample_trilinear3d upsample_bicubic2d"""
TO_FP32 = (
    "softmax.int log_softmax.int prod prod.dim_int cumprod cumsum linalg_vector_norm sum sum.dim_IntList"
)
IN_WIDEST = "addcdiv addcmul atan2 bilinear cross dot vdot grid_sampler index_put tensordot scatter_add"
RULES = {name: rule for rule in (IN_16_BITS, IN_FP32, TO_FP32, IN_WIDEST) for name in rule.split()}


@torch.library.custom_op("rigsim::rms_norm", mutates_args=())  # type: ignore[untyped-decorator]
def _rms_norm(x: torch.Tensor, weight: torch.Tensor | None) -> tuple[torch.Tensor, torch.Tensor]:
    """Stands for CUDA's fused kernel, which keeps its input and one fp32 value a row."""
    return x.new_zeros(x.shape), x.new_zeros(x.shape[:-1], dtype=torch.float32)


@torch.library.custom_op("rigsim::rms_norm_backward", mutates_args=())  # type: ignore[untyped-decorator]
def _rms_norm_backward(gradient: torch.Tensor, x: torch.Tensor) -> torch.Tensor:
    return x.new_zeros(x.shape)


_rms_norm.register_fake(lambda x, _: (x.new_empty(x.shape), x.new_empty(x.shape[:-1], dtype=torch.float32)))
_rms_norm_backward.register_fake(lambda _, x: x.new_empty(x.shape))


def _rms_norm_gradients(context: Any, gradient: Any, _: Any) -> tuple[Any, Any]:
    x, weight, _ = context.saved_tensors
    return _rms_norm_backward(gradient, x), None if weight is None else torch.empty_like(weight)


def _rms_norm_context(ctx: Any, inputs: Any, output: Any) -> None:
    ctx.set_materialize_grads(False)
    ctx.save_for_backward(*inputs, output[1])


_rms_norm.register_autograd(_rms_norm_gradients, setup_context=_rms_norm_context)


def _fused_rms_norm(x: Any, shape: Any, weight: Any = None, eps: Any = None) -> Any:
    if weight is not None and weight.dtype != x.dtype:
        return aten.rms_norm.default.decompose(x, shape, weight, eps)
    return _rms_norm(x, weight)[0]


def _fused_dropout(x: Any, p: float, train: bool) -> Any:
    return aten.native_dropout(x, p, True)[0] if train and p > 0 else x


def _fused_attention(
    q: Any,
    k: Any,
    v: Any,
    attn_mask: Any = None,
    dropout_p: float = 0.0,
    is_causal: bool = False,
    *,
    scale: float | None = None,
    enable_gqa: bool = False,
) -> Any:
    """PyTorch's choice: FlashAttention, or else the memory-efficient kernel, or else separate operators."""
    mask, head = attn_mask, q.shape[-1]
    if q.dim() == 4 and mask is None and q.dtype in HALF and head == v.shape[-1] <= 256:
        if head % 8:
            q, k, v = (torch.nn.functional.pad(tensor, (0, -head % 8)) for tensor in (q, k, v))
        result = aten._scaled_dot_product_flash_attention(q, k, v, dropout_p, is_causal, scale=scale)[0]
        return result[..., :head] if head % 8 else result
    if mask is not None and mask.dtype == torch.bool:
        mask = torch.where(mask, *(torch.scalar_tensor(x, dtype=q.dtype, device="meta") for x in (0, -1e4)))
    if q.dim() != 4 or q.shape[1] != k.shape[1]:
        return aten._scaled_dot_product_attention_math(
            q, k, v, mask, dropout_p, is_causal, scale=scale, enable_gqa=enable_gqa
        )[0]
    if mask is not None:
        keys = mask.shape[-1]
        mask = torch.nn.functional.pad(mask, (0, -keys % 8))[..., :keys] if keys % 8 else mask
        mask = mask.expand(*q.shape[:3], k.shape[2])
    return aten._scaled_dot_product_efficient_attention(
        q, k, v, mask, True, dropout_p, is_causal, scale=scale
    )[0]


class Cuda:
    """While `installed`, torch.autocast of any device applies CUDA's rules to meta tensors."""

    def __init__(self) -> None:
        self.only_products = False  # leave out the rules that widen to fp32
        self.casting_weight = False  # true during the cast that autocast caches
        self.checkpoints = False  # the module asked for them
        self._copies: dict[int, tuple[Any, Any]] = {}

    def _cast(self, tensor: Any, dtype: Any) -> Any:
        if not (tensor.is_meta and tensor.is_floating_point()) or tensor.dtype in (dtype, torch.float64):
            return tensor
        if not (dtype in HALF and tensor.requires_grad and tensor.is_leaf and not tensor._is_view()):
            return tensor.to(dtype)
        if id(tensor) not in self._copies:
            self.casting_weight = isinstance(tensor, torch.nn.Parameter)
            self._copies[id(tensor)] = (tensor, tensor.to(dtype))
            self.casting_weight = False
        return self._copies[id(tensor)][1]

    def _kernel(self, name: str) -> Callable[..., Any]:
        base, _, overload = name.partition(".")
        operator, rule = getattr(getattr(aten, base), overload or "default"), RULES[name]

        def run(*args: Any, **kwargs: Any) -> Any:
            with torch._C._ExcludeDispatchKeyGuard(torch._C.DispatchKeySet(AUTOCAST_KEY)):
                if self.only_products and rule in (IN_FP32, TO_FP32):
                    return operator(*args, **kwargs)
                if rule is TO_FP32:
                    if "softmax" in name and len(args) == 3:
                        kwargs, args = {"dtype": args[-1]}, args[:-1]
                    if args[0].is_meta and args[0].dtype in HALF and kwargs.get("dtype") is None:
                        kwargs["dtype"] = torch.float32
                    return operator(*args, **kwargs)
                dtype = torch.get_autocast_dtype("cpu") if rule is IN_16_BITS else torch.float32
                if rule is not IN_WIDEST or any(tensor.dtype == dtype for tensor in operands(args)):
                    args, kwargs = mapped((args, kwargs), lambda tensor: self._cast(tensor, dtype))
                return operator(*args, **kwargs)

        return run

    def _register(self, library: Any) -> None:
        # A rule for the CPU alone would switch autocast off for the operators inside its own.
        for full in torch._C._dispatch_get_registrations_for_dispatch_key("AutocastCPU"):
            name = full.removeprefix("aten::")
            if name != full and name not in RULES:
                library.impl(name, torch.library.fallthrough_kernel, "AutocastCPU", allow_override=True)
        for name in RULES:
            library.impl(name, self._kernel(name), "AutocastCPU", allow_override=True)
        library.impl("scaled_dot_product_attention", _fused_attention, "AutogradMeta", allow_override=True)
        library.impl("dropout", _fused_dropout, "AutogradMeta", allow_override=True)
        library.impl("rms_norm", _fused_rms_norm, "AutogradMeta", allow_override=True)

    def _unchecked(self, function: Callable[..., Any], _: Any, *args: Any) -> Any:
        self.checkpoints = True
        return function(*args)

    def _unchecked_steps(self, *_: Any, **__: Any) -> Iterator[None]:
        self.checkpoints = True
        yield

    def _patches(self) -> list[tuple[Any, str, Any]]:
        begin, clear = torch.autocast.__init__, torch.clear_autocast_cache

        def clear_copies() -> None:
            self._copies.clear()
            clear()

        def of_cpu(ask: Callable[..., Any]) -> Callable[..., Any]:
            return lambda device_type="cuda": ask("cpu")

        return [
            (torch.autocast, "__init__", lambda it, device_type, *a, **k: begin(it, "cpu", *a, **k)),
            (torch, "clear_autocast_cache", clear_copies),
            (torch, "is_autocast_enabled", of_cpu(torch.is_autocast_enabled)),
            (torch, "get_autocast_dtype", of_cpu(torch.get_autocast_dtype)),
            (torch, "tensor", _by_way_of_host(torch.tensor)),
            (torch, "as_tensor", _by_way_of_host(torch.as_tensor)),
            (Tensor, "new_tensor", _by_way_of_host(Tensor.new_tensor)),
            (Tensor, "cuda", lambda tensor, *_, **__: tensor.to("meta")),
            # Checkpoints would hide what is saved, and the scenario decides on recomputation.
            (torch.utils.checkpoint, "CheckpointFunction", SimpleNamespace(apply=self._unchecked)),
            (torch.utils.checkpoint, "_checkpoint_without_reentrant_generator", self._unchecked_steps),
        ]

    @contextlib.contextmanager
    def installed(self) -> Iterator[None]:
        torch.utils._device._device_constructors()  # it remembers the functions, so before they are patched
        with contextlib.ExitStack() as stack:
            library = stack.enter_context(torch.library._scoped_library("aten", "IMPL"))
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")  # that kernels are replaced
                self._register(library)
            for owner, name, replacement in self._patches():
                stack.enter_context(mock.patch.object(owner, name, replacement))
            stack.enter_context(torch._C._IncludeDispatchKeyGuard(AUTOCAST_KEY))
            yield


def _by_way_of_host(make: Callable[..., Any]) -> Callable[..., Any]:
    """A literal that is made on the meta device reaches no dispatch mode, and would lose its values."""

    def run(*args: Any, device: Any = None, **kwargs: Any) -> Any:
        *owner, data = args if "data" not in kwargs else (*args, kwargs.pop("data"))
        first = owner[0] if owner else data
        device = first.device if device is None and isinstance(first, Tensor) else device
        if device is None or torch.device(device).type != "meta" or getattr(data, "is_meta", False):
            return make(*owner, data, device=device, **kwargs)
        return make(*owner, mapped(data, Tensor.cpu), device="cpu", **kwargs).to("meta")

    return run
