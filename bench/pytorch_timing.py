"""Times a layer in PyTorch, by the method that dwconv-bench follows."""

import math
import statistics
import time
from collections.abc import Callable
from itertools import pairwise

import torch
from table import Row
from torch.nn import functional

CHAIN_LENGTH = 40
ROTATION_BYTES = 300_000_000
DTYPES = {"f32": torch.float32, "f16": torch.float16, "bf16": torch.bfloat16}
ACTIVATIONS: dict[str, Callable[[torch.Tensor], torch.Tensor]] = {
    "none": lambda x: x,
    "relu": functional.relu,
    "relu6": functional.relu6,
    "sigmoid": torch.sigmoid,
    "silu": functional.silu,
    "hardswish": functional.hardswish,
    "gelu": functional.gelu,
    "gelu_tanh": lambda x: functional.gelu(x, approximate="tanh"),
}
SIDES = {"d": ("front", "back"), "h": ("top", "bottom"), "w": ("left", "right")}

Tensors = dict[str, torch.Tensor]
Step = Callable[[Tensors], tuple[torch.Tensor, ...]]


class Layer:
    """A row of `dwconv-bench --list`. A 1D layer runs as 2D, which has channels-last."""

    def __init__(self, row: Row) -> None:
        self.row = row
        self.axes = "dhw" if row["rank"] == "3" else "hw"
        self.groups = int(row["groups"])
        self.transposed = row["transposed"] == "yes"
        self.has_state = row["state"] == "yes"
        self.stride = self.along("stride_")
        self.dilation = self.along("dilation_")
        self.output_padding = self.along("output_pad_")
        self.pads = [[int(row[f"pad_{side}"]) for side in SIDES[axis]] for axis in self.axes]
        self.pad_mode = row["pad_mode"].replace("edge", "replicate")
        self.pad_value = float(row["pad_value"] or 0)
        self.activation = ACTIVATIONS[row["activation"]]

    def along(self, prefix: str) -> list[int]:
        return [int(self.row[prefix + axis]) for axis in self.axes]

    def is_supported(self) -> bool:
        types = {self.row[column] for column in ("dtype", "filter_dtype", "output_dtype")} - {""}
        return len(types) == 1 and self.row["dtype"] in DTYPES and min(map(min, self.pads)) >= 0

    def make_tensors(self, layout: str, device: str) -> Tensors:
        batch, c_in, c_out = (int(self.row[column]) for column in ("batch", "c_in", "c_out"))
        channels = [c_in, c_out // self.groups] if self.transposed else [c_out, c_in // self.groups]
        shapes = {"x": [batch, c_in, *self.along("")], "weight": channels + self.along("k")}
        if self.has_state:
            shapes["state"] = [batch, c_in, 1, (int(self.row["kw"]) - 1) * self.dilation[-1]]
        if self.row["bias"] == "yes":
            shapes["bias"] = [c_out]
        last = torch.channels_last_3d if len(self.axes) == 3 else torch.channels_last
        order = last if layout == "nhwc" else torch.contiguous_format
        return {
            name: torch.empty(
                shape,
                dtype=DTYPES[self.row["dtype"]],
                device=device,
                memory_format=torch.contiguous_format if name == "bias" else order,
            ).uniform_(-1, 1)
            for name, shape in shapes.items()
        }

    def convolve(self, tensors: Tensors, whole: bool = False) -> tuple[torch.Tensor, ...]:
        """The convolution alone, or the `whole` layer with its bias and activation."""
        x, new_state = tensors["x"], []
        if self.has_state:
            x = torch.cat([tensors["state"], x], dim=-1)
            new_state.append(x[..., tensors["x"].shape[-1] :])
        # PyTorch pads both sides alike. Networks then drop what is spare, which is free.
        padding = [min(pads) if self.transposed else max(pads) for pads in self.pads]
        if self.pad_mode != "constant" or self.pad_value != 0:
            sides = [pad for pads in reversed(self.pads) for pad in pads]
            x = functional.pad(x, sides, self.pad_mode, self.pad_value or None)
            padding = [0] * len(padding)
        y = torch.convolution(
            x,
            tensors["weight"],
            tensors.get("bias") if whole else None,
            self.stride,
            padding,
            self.dilation,
            self.transposed,
            self.output_padding,
            self.groups,
        )
        return (self.activation(y) if whole else y, *new_state)


class Timer:
    """Times on the GPU if there is one, and otherwise on the CPU's wall clock."""

    def __init__(self) -> None:
        self.device = "cuda" if torch.cuda.is_available() else "cpu"
        torch.backends.cudnn.benchmark = True
        torch.backends.cudnn.allow_tf32 = False
        torch.backends.cuda.matmul.allow_tf32 = False
        torch.set_grad_enabled(False)
        self.name = f"PyTorch {torch.__version__} on the CPU"
        if self.device == "cuda":
            self.name = (
                f"PyTorch {torch.__version__} with cuDNN {torch.backends.cudnn.version()} "
                f"on {torch.cuda.get_device_name()}"
            )
            self.stream = torch.cuda.Stream()
            self.warm_up()

    def warm_up(self) -> None:
        x = torch.rand(1 << 26, device=self.device)
        start = time.perf_counter()
        while time.perf_counter() - start < 0.5:
            for _ in range(20):
                x.neg_()
            torch.cuda.synchronize()

    def time_layer(self, layer: Layer, layout: str, kind: str) -> float:
        """Microseconds for `kind`: the "convolution" alone, or "eager" or "compiled" whole."""

        def step(tensors: Tensors) -> tuple[torch.Tensor, ...]:
            return layer.convolve(tensors, kind != "convolution")

        if kind == "compiled":
            torch.compiler.reset()
        chosen = torch.compile(step, dynamic=False) if kind == "compiled" else step
        return self.time(chosen, lambda: layer.make_tensors(layout, self.device))

    def time_copy(self, layer: Layer) -> float:
        return self.time(
            lambda tensors: (tensors["x"].clone(),),
            lambda: layer.make_tensors("nchw", self.device),
        )

    def time(self, step: Step, make_tensors: Callable[[], Tensors]) -> float:
        sets = [make_tensors()]
        # This first call also lets cuDNN choose its algorithm.
        size = sum(tensor.nbytes for tensor in (*sets[0].values(), *step(sets[0])))
        while len(sets) < min(CHAIN_LENGTH, math.ceil(ROTATION_BYTES / max(size, 1))):
            sets.append(make_tensors())

        def chain() -> None:
            # A result lives until its set comes round again, so results rotate too.
            results: list[object] = [None] * len(sets)
            for link in range(CHAIN_LENGTH):
                results[link % len(sets)] = None
                results[link % len(sets)] = step(sets[link % len(sets)])

        if self.device == "cpu":
            start = time.perf_counter()
            chain()
            return (time.perf_counter() - start) * 1e6 / CHAIN_LENGTH
        return self.time_graph(chain, lambda: step(sets[0])) * 1e3 / CHAIN_LENGTH

    def time_graph(self, chain: Callable[[], None], rehearse: Callable[[], object]) -> float:
        """The median milliseconds of a replay."""
        torch.cuda.synchronize()
        graph = torch.cuda.CUDAGraph()
        # `torch.cuda.graph` would also collect garbage, which takes longer than the timing.
        with torch.cuda.stream(self.stream):
            rehearse()
            torch.cuda.synchronize()
            graph.capture_begin()
            try:
                chain()
            finally:
                graph.capture_end()

        def replay(count: int) -> list[float]:
            # Nothing waits between replays, so each launch hides behind the one before.
            marks = [torch.cuda.Event(enable_timing=True) for _ in range(count + 1)]
            for mark in marks[:-1]:
                mark.record()
                graph.replay()
            marks[-1].record()
            torch.cuda.synchronize()
            return [before.elapsed_time(after) for before, after in pairwise(marks)]

        (first,) = replay(1)
        count = max(3, min(15, int(30 / first))) | 1
        median = statistics.median(replay(count + (first < 30))[-count:])
        graph.reset()
        # Each graph has a pool of its own, which only this gives back.
        torch.cuda.empty_cache()
        return median
