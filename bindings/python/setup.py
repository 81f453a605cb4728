"""Puts the program, ONNX Runtime and the types into the wheel, which then suits one platform and any Python."""

import subprocess
from pathlib import Path

from setuptools import Distribution, setup
from setuptools.command.bdist_wheel import bdist_wheel
from setuptools.command.build_py import build_py


class BuildWithProgram(build_py):
    def run(self) -> None:
        super().run()
        package = Path("." if self.editable_mode else self.build_lib, "nmtx").resolve()
        subprocess.run(["../../scripts/stage.sh", package / "native"], check=True)
        types = subprocess.check_output([package / "native/bin/nmtx", "bridge", "--types", "python"])
        (package / "_types.py").write_bytes(types)


class WheelForAnyPython(bdist_wheel):
    def get_tag(self) -> tuple[str, str, str]:
        return "py3", "none", super().get_tag()[2]


class NativeDistribution(Distribution):
    def has_ext_modules(self) -> bool:
        return True


setup(distclass=NativeDistribution, cmdclass={"build_py": BuildWithProgram, "bdist_wheel": WheelForAnyPython})
