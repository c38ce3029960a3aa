"""Builds the plugin's jars into the Python package. That needs a JDK and Maven."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from setuptools import setup
from setuptools.command.build_py import build_py

ROOT = Path(__file__).resolve().parent


class BuildWithJars(build_py):
    """BELLOWS_SPARK may name fewer releases of Spark, parted by commas."""

    def run(self) -> None:
        super().run()
        jars = Path(self.build_lib, "bellows", "jars")
        shutil.rmtree(jars, ignore_errors=True)
        jars.mkdir(parents=True)
        for release in os.environ.get("BELLOWS_SPARK", "4.1,4.2,4.3").split(","):
            build_jar(release.strip(), jars)


def build_jar(release: str, jars: Path) -> None:
    """In a copy, which leaves the checkout's own build alone."""
    if release not in ("4.1", "4.2", "4.3"):
        raise SystemExit(f"BELLOWS_SPARK must name 4.1, 4.2 or 4.3, not '{release}'.")
    maven = shutil.which("mvn")
    if maven is None:
        raise SystemExit("mvn was not found. Install Apache Maven and JDK 17 or 21.")
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, "bellows")
        shutil.copytree(ROOT, copy, ignore=generated_in)
        options = f"-B -q -Pspark-{release} -Dmaven.test.skip -pl plugin -am package"
        subprocess.run([maven, *options.split()], cwd=copy, check=True)
        shutil.copy(copy / "plugin/target/bellows.jar", jars / f"spark-{release}.jar")


def generated_in(folder: str, names: list[str]) -> list[str]:
    return ["target", "data", "build"] if "pom.xml" in names else []


setup(cmdclass={"build_py": BuildWithJars})
