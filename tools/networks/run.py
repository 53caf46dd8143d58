"""Exports a network from PyTorch, runs its depthwise layers on Vulkan and the rest on
the CPU, and compares the result with PyTorch's. Run setup.sh first, and this with
.deps/networks/bin/python."""

import argparse
import re
import sys
import warnings
from collections.abc import Callable
from pathlib import Path

import cpu
import torch
import torchvision
from torch import nn
from torch_mlir import fx

ROOT = Path(__file__).resolve().parents[2]
# The largest difference from PyTorch, as a share of its largest output.
TOLERANCE = 1e-4


def build_blocks() -> nn.Module:
    """One block of each whole network, and the other layers that torch-mlir can export."""
    return nn.Sequential(
        nn.Conv2d(3, 8, 1),
        torchvision.models.mobilenetv2.InvertedResidual(8, 8, stride=2, expand_ratio=2),
        torchvision.models.convnext.CNBlock(8, layer_scale=1.0, stochastic_depth_prob=0.0),
        nn.Conv2d(8, 8, 3, padding=1, groups=8, padding_mode="reflect"),
        nn.SiLU(),
        nn.Conv2d(8, 16, 3, padding=2, dilation=2, groups=8, padding_mode="replicate"),
        nn.Hardswish(),
        nn.ConvTranspose2d(16, 8, 4, stride=2, padding=1, groups=4),
        nn.GELU(),
        nn.Flatten(2),
        nn.Conv1d(8, 8, 4, padding=3, groups=8),
        nn.PReLU(8),
    )


NETWORKS: dict[str, Callable[[], nn.Module]] = {
    "mobilenet_v2": torchvision.models.mobilenet_v2,
    "convnext_tiny": lambda: torchvision.models.convnext_tiny(layer_scale=1.0),
    "blocks": build_blocks,
}


@torch.no_grad()
def randomize(network: nn.Module, size: int) -> None:
    """Makes every layer matter. Fresh biases and batch norms would hide a wrong channel."""
    for parameter in network.parameters():
        if parameter.dim() == 1:
            parameter += 0.2 * torch.randn_like(parameter)
    for layer in network.modules():
        if isinstance(layer, nn.BatchNorm2d):
            layer.momentum = 1.0
    network.train()(torch.randn(8, 3, size, size))
    network.eval()


def count_grouped(network: nn.Module) -> int:
    return sum(getattr(layer, "groups", 1) > 1 for layer in network.modules())


def compile_layers(module: str, build: Path, profile: str, expected: int) -> str:
    """Returns `module` with calls of the runtime in place of its grouped convolutions."""
    opt = build / "bin/dwconv-opt"
    quiet = "--mlir-diagnostic-verbosity-level=warnings"
    tiled = cpu.pipe([opt, quiet, f"--dwconv-pipeline=profile={profile}"], module.encode())
    dispatches = len(re.findall(rb"= dwconv\.dispatch ", tiled))
    print(f"{expected} depthwise or grouped layers, {dispatches} dispatches")
    if dispatches != expected:
        raise SystemExit("error: expected one dispatch for each layer")
    return cpu.pipe([opt, "--dwconv-convert-to-runtime"], tiled).decode()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("network", choices=NETWORKS)
    parser.add_argument("--size", type=int, default=224, help="the image's height and width")
    parser.add_argument("--profile", default="portable", help="the target to compile for")
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="the build folder")
    parser.add_argument("--save", type=Path, help="a file for the exported linalg")
    flags = parser.parse_args()
    warnings.simplefilter("ignore", FutureWarning)

    torch.manual_seed(0)
    network = NETWORKS[flags.network]()
    randomize(network, flags.size)
    image = torch.randn(1, 3, flags.size, flags.size)
    expected = network(image).detach()
    module = str(fx.export_and_import(network, image, output_type="linalg-on-tensors"))
    if flags.save:
        flags.save.write_text(module)

    module = compile_layers(module, flags.build, flags.profile, count_grouped(network))
    argument = cpu.Tensor(list(image.shape), "f32", image.flatten().tolist())
    result_type = cpu.Tensor(list(expected.shape), "f32", []).type()
    call = cpu.Call("main", [argument], [argument.type()], [result_type])
    [[result]] = cpu.run(module, [call], [flags.build / "lib/libdwconv-host.so"])

    difference = (torch.tensor(result.values) - expected.flatten()).abs().max()
    error = float(difference / expected.abs().max())
    matches = error <= TOLERANCE
    print(f"{'matches' if matches else 'differs from'} PyTorch: relative error {error:.1e}")
    return 0 if matches else 1


if __name__ == "__main__":
    sys.exit(main())
