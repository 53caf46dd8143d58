"""Configures lit: the tools on its path, its substitutions and its features."""

import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

source = Path(config.source_dir)
binary = Path(config.binary_dir)
conda = Path(config.conda_dir)
validated = binary / "test/validated.sh"

# lit's workers unpickle the format, so it has to live in a module.
sys.dont_write_bytecode = True
sys.path.append(str(source / "test/Support"))
from strict_format import StrictShTest  # noqa: E402

config.name = "dwconv"
config.test_format = StrictShTest()
config.suffixes = [".mlir", ".test"]
config.excludes = ["Inputs"]
config.test_source_root = str(source / "test")
config.test_exec_root = str(binary / "test")

folders = [binary / "bin", binary / "test/bin", config.llvm_tools_dir, os.environ["PATH"]]
path = os.pathsep.join(map(str, folders))
config.environment["PATH"] = path
config.environment["PYTHONDONTWRITEBYTECODE"] = "1"
config.environment["VK_INSTANCE_LAYERS"] = "VK_LAYER_KHRONOS_validation"
config.environment["NODEVICE_SELECT"] = "1"
for name, value in os.environ.items():
    if name in ("CI", "HOME") or name.startswith(("VK_", "OCL_", "POCL_", "CCACHE_", "XDG_")):
        config.environment[name] = value

venv_python = source / ".deps/venv/bin/python"
python = venv_python if venv_python.exists() else sys.executable
conda_spirv_val = conda / "bin/spirv-val"
substitutions = {
    "%{source}": [source],
    "%{build}": [binary],
    "%{conda}": [conda],
    "%{on-conda}": [validated, "--conda"],
    "%{spirv-val}": [conda_spirv_val if conda_spirv_val.exists() else "spirv-val"],
    "%{llvm-libs}": [config.llvm_libs_dir],
    "%{mlir-dir}": [config.mlir_dir],
    "%{so}": [config.shared_suffix],
    "%{cmake}": [config.cmake],
    "%{cc}": [config.cc],
    "%{cxx}": [config.cxx],
    "%{python}": [python],
}
for name, words in substitutions.items():
    config.substitutions.append((name, shlex.join(map(str, words))))


def list_back_ends() -> set[str]:
    """The back ends with a device here, from the first word of each listed device."""
    tool = shutil.which("dwconv-run", path=path)
    if not tool:
        return set()
    listed = subprocess.run(
        [tool, "--list-devices"], env=config.environment, capture_output=True, text=True
    )
    words = {line.split()[0].split(":")[0] for line in listed.stdout.splitlines() if line.strip()}
    return words & {"vulkan", "opencl", "webgpu", "msl-host"}


config.available_features |= list_back_ends()
if conda_spirv_val.exists():
    config.available_features.add("conda")
if (source / ".deps/networks/installed.txt").exists():
    config.available_features.add("networks")
if venv_python.exists():
    config.available_features.add("venv")
for tool in ("spirv-val", "glslangValidator", "aarch64-linux-gnu-g++", "mlir-runner"):
    if shutil.which(tool, path=path):
        config.available_features.add(tool)
