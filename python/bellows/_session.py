"""Adds the plugin to a Spark that is about to start."""

import os
import warnings
from pathlib import Path
from typing import Any

import pyspark
from pyspark import SparkContext
from pyspark.sql import SparkSession

PLUGIN = "dev.bellows.BellowsPlugin"
_ENABLED = "spark.bellows.enabled"
_start_spark = SparkContext._initialize_context


def jar() -> Path:
    """The jar for the installed PySpark, or the one that BELLOWS_JAR names."""
    release = ".".join(pyspark.__version__.split(".")[:2])
    own = Path(__file__).parent / "jars" / f"spark-{release}.jar"
    path = Path(os.environ.get("BELLOWS_JAR") or own).resolve()
    if not path.is_file():
        raise FileNotFoundError(f"There is no jar for Spark {release} at {path}")
    return path


def enable(builder: SparkSession.Builder) -> SparkSession.Builder:
    """Has the session that the builder starts use Bellows. Other jars and plugins stay."""
    running = SparkContext._active_spark_context
    if running is not None and not has_plugin(running):
        warnings.warn("Bellows is off: Spark has already started", stacklevel=2)
    install(everywhere=False)
    return builder if _ENABLED in builder._options else builder.config(_ENABLED, True)


def has_plugin(context: SparkContext) -> bool:
    return PLUGIN in str(context.getConf().get("spark.plugins", ""))


def install(everywhere: bool) -> None:
    """Steps in once Java has all the settings: a script's, spark-submit's and the defaults."""

    def start(context: SparkContext, settings: Any) -> Any:
        if everywhere or settings.contains(_ENABLED):
            _add_plugin(context._jvm, settings)
        return _start_spark(context, settings)

    if everywhere or SparkContext._initialize_context is _start_spark:
        setattr(SparkContext, "_initialize_context", start)  # noqa: B010


def _add_plugin(java: Any, settings: Any) -> None:
    if PLUGIN in settings.get("spark.plugins", ""):
        return
    try:
        address = jar().as_uri()
    except FileNotFoundError as missing:
        warnings.warn(f"Bellows is off. {missing}", stacklevel=2)
        return
    loader = java.Thread.currentThread().getContextClassLoader()
    loader.addURL(java.java.net.URL(address))
    for key, value in (("spark.jars", address), ("spark.plugins", PLUGIN)):
        settings.set(key, ",".join(filter(None, [settings.get(key, ""), value])))
