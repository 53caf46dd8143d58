"""A tiny host compiler: lowers the module on standard input with dwconv-convert-to-launches,
and turns each gpu.launch_func into calls of launch.c, which runs it with OpenCL."""

import re
import subprocess
import sys

KERNELS = re.compile(r"^  gpu\.module @(\w+) \{\n.*?^  \}\n", re.MULTILINE | re.DOTALL)
LAUNCH = re.compile(
    r"gpu\.launch_func +@(\w+)::\S+ blocks in \((.*?)\) threads in \((.*?)\) +args\((.*)\)"
)
BINDERS = {"memref<?xf32>": "bind_buffer", "i32": "bind_integer", "f32": "bind_real"}
SIZES = ", ".join(["index"] * 6)


def pipe(text, *command):
    return subprocess.run(command, input=text, stdout=subprocess.PIPE, text=True, check=True).stdout


def write_loader(kernel):
    """A function that compiles the kernel's source."""
    source = pipe(
        kernel[0], "dwconv-emit", "--kernels", "--skip-passes", "--target=language=opencl"
    )
    memref = f"memref<{len(source)}xi8>"
    return f"""memref.global "private" constant @{kernel[1]} : {memref}
          = dense<"0x{source.encode().hex()}">
        func.func private @load_{kernel[1]}() {{
          %source = memref.get_global @{kernel[1]} : {memref}
          %any = memref.cast %source : {memref} to memref<?xi8>
          func.call @load(%any) : (memref<?xi8>) -> ()
          return
        }}\n"""


def write_launch(launch):
    calls = [f"func.call @load_{launch[1]}() : () -> ()"]
    for argument in launch[4].split(", "):
        value, declared = argument.split(" : ")
        calls.append(f"func.call @{BINDERS[declared]}({value}) : ({declared}) -> ()")
    return "\n".join([*calls, f"func.call @launch({launch[2]}, {launch[3]}) : ({SIZES}) -> ()"])


module = pipe(
    sys.stdin.read(),
    "dwconv-opt",
    f"--dwconv-pipeline=language=opencl {sys.argv[1]}",
    "--dwconv-convert-to-launches",
    "--mlir-print-local-scope",
)
declarations = {"load": "memref<?xi8>", "launch": SIZES} | {
    name: each for each, name in BINDERS.items()
}
print("module {")
print(*(f"func.func private @{name}({types})" for name, types in declarations.items()), sep="\n")
print(LAUNCH.sub(write_launch, KERNELS.sub(write_loader, module.split("\n", 1)[1])))
