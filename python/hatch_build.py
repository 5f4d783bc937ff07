"""Builds the product in the folder above, and puts it into the wheel with this platform's ONNX Runtime."""

import json
import platform
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

ROOT = Path(__file__).resolve().parent.parent
VERSION = json.loads((ROOT / "package.json").read_text(encoding="utf-8"))["version"]


def platform_tag() -> str:
    """These are the oldest systems that ONNX Runtime's binaries run on."""
    tags = {"linux": f"manylinux_2_28_{platform.machine()}", "darwin": f"macosx_14_0_{platform.machine()}"}
    return tags.get(sys.platform, sysconfig.get_platform().replace("-", "_"))


class ProductHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        node = shutil.which("node")
        if node is None:
            raise SystemExit(
                "Building Bettiscope needs Node 22 and npm. Get them from https://nodejs.org, "
                'or by "conda install -c conda-forge nodejs" or "apt install nodejs npm".'
            )
        self.staging = Path(tempfile.mkdtemp(prefix="bettiscope-wheel-"))
        subprocess.run([node, ROOT / "scripts/build.js"], check=True)
        subprocess.run([node, ROOT / "scripts/pack-python.js", self.staging], check=True)
        build_data["force_include"][str(self.staging)] = "bettiscope"
        build_data.update(pure_python=False, tag=f"py3-none-{platform_tag()}")

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        shutil.rmtree(self.staging)
