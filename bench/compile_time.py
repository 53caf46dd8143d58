"""Times dwconv-compile, as a whole process, on MobileNetV2's depthwise layers."""

import argparse
import resource
import statistics
import subprocess

# The input's height and width, its channels, and the stride.
LAYERS = [
    (112, 32, 1),
    (112, 96, 2),
    (56, 144, 1),
    (56, 144, 2),
    *[(28, 192, 1)] * 2,
    (28, 192, 2),
    *[(14, 384, 1)] * 4,
    *[(14, 576, 1)] * 2,
    (14, 576, 2),
    *[(7, 960, 1)] * 3,
]
RUNS = 11


def write_layer(name: str, batch: int, size: int, channels: int, stride: int) -> str:
    x = f"tensor<{batch}x{size}x{size}x{channels}xf16>"
    y = f"tensor<{batch}x{size // stride}x{size // stride}x{channels}xf16>"
    w, b = f"tensor<3x3x{channels}xf16>", f"tensor<{channels}xf16>"
    return f"""func.func @{name}(%x: {x}, %w: {w}, %b: {b}) -> {y} {{
      %empty = tensor.empty() : {y}
      %y = dwconv.conv input(%x : {x} as nhwc) filter(%w : {w} as hwc) bias(%b : {b} as c)
          outs(%empty : {y}) strides [{stride}, {stride}] low [1, 1] high [1, 1] -> {y} as nhwc {{
      ^bb0(%sum: f32):
        %zero = arith.constant 0.0 : f32
        %six = arith.constant 6.0 : f32
        %positive = arith.maximumf %sum, %zero : f32
        %clamped = arith.minimumf %positive, %six : f32
        dwconv.yield %clamped : f32
      }}
      return %y : {y}
    }}\n"""


def write_networks(copies: int) -> str:
    """Each copy has another batch, so that it shares no kernel with the rest."""
    return "".join(
        write_layer(f"layer{batch}_{index}", batch, *layer)
        for batch in range(1, copies + 1)
        for index, layer in enumerate(LAYERS)
    )


def get_children_seconds() -> float:
    """Processor time, which other work on the machine disturbs less than the clock."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def time_once(command: list[str], module: str) -> float:
    start = get_children_seconds()
    subprocess.run(command, input=module.encode(), stdout=subprocess.DEVNULL, check=True)
    return get_children_seconds() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other flags go to the compiler.")
    parser.add_argument("compiler", help="the path of dwconv-compile")
    arguments, flags = parser.parse_known_args()
    command = [arguments.compiler, "-", "-o", "-", *flags]
    modules = {
        "1 layer": write_layer("layer", 1, *LAYERS[0]),
        f"{len(LAYERS)} layers": write_networks(1),
        f"{10 * len(LAYERS)} layers": write_networks(10),
    }
    for name, module in modules.items():
        seconds = statistics.median(time_once(command, module) for _ in range(RUNS))
        print(f"{name}: {1000 * seconds:.0f} ms")


if __name__ == "__main__":
    main()
