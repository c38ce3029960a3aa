"""Wraps a Java stage. Its parameters, their defaults and their documentation are Java's."""

from typing import Any, ClassVar

from py4j.java_collections import JavaArray
from py4j.java_gateway import JavaClass
from pyspark import SparkContext
from pyspark.ml.param import Param, TypeConverters
from pyspark.ml.util import JavaMLReader, JavaMLWritable, MLReadable, MLReader
from pyspark.ml.wrapper import JavaEstimator, JavaModel, JavaParams

JAVA_PACKAGE = "dev.bellows.ml"

_CONVERTERS = {
    "BooleanParam": TypeConverters.toBoolean,
    "DoubleArrayParam": TypeConverters.toListFloat,
    "DoubleParam": TypeConverters.toFloat,
    "FloatParam": TypeConverters.toFloat,
    "IntArrayParam": TypeConverters.toListInt,
    "IntParam": TypeConverters.toInt,
    "LongParam": TypeConverters.toInt,
    "Param": TypeConverters.toString,
    "StringArrayParam": TypeConverters.toListString,
}


def java_class(name: str) -> Any:
    """By its full name."""
    context = SparkContext._active_spark_context
    found = getattr(context._jvm, name) if context else None
    if not isinstance(found, JavaClass):
        raise RuntimeError(  # noqa: TRY004
            f"{name} needs a classic Spark session that has Bellows: "
            "bellows.enable(SparkSession.builder).getOrCreate()"
        )
    return found


def new_java_object(name: str, uid: str) -> Any:
    return java_class(f"{JAVA_PACKAGE}.{name}")(uid)


class Reader(JavaMLReader):
    """For a class whose module does not tell its Java package."""

    def __init__(self, wrapper: type, java_name: str) -> None:
        MLReader.__init__(self)
        self._clazz = wrapper
        self._jread = java_class(java_name).read()


class Stage(JavaParams, JavaMLWritable, MLReadable):
    """Each parameter, such as maxDepth, has its Param, getMaxDepth and setMaxDepth."""

    _java_name: ClassVar[str]

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if cls.__module__.startswith(__package__):
            cls._java_name = cls.__name__

    @classmethod
    def read(cls) -> Reader:
        return Reader(cls, f"{JAVA_PACKAGE}.{cls._java_name}")

    def setParams(self, **values: object) -> Any:
        """Names may also be written as max_depth is."""
        for name, value in values.items():
            param = self._find(name)
            if param is None:
                raise TypeError(f"{type(self).__name__} has no parameter '{name}'")
            self._put(param, value)
        return self

    def __getattr__(self, name: str) -> Any:
        param = self._find(name[3:]) if name.startswith(("get", "set")) else None
        if param is None:
            raise AttributeError(f"{type(self).__name__} has no attribute '{name}'")
        if name.startswith("get"):
            return lambda: self.getOrDefault(param)
        return lambda value: self._put(param, value)

    def _put(self, param: Param, value: object) -> Any:
        several = param.name == "featuresCol" and isinstance(value, list | tuple)
        name = (
            "featuresCols" if several and self.hasParam("featuresCols") else param.name
        )
        return self._set(**{name: value})

    def _find(self, name: str) -> Param | None:
        plain = name.replace("_", "").lower()
        return next((one for one in self.params if one.name.lower() == plain), None)

    def _create_params_from_java(self) -> None:
        for java_param in self._java_obj.params():
            name = java_param.name()
            convert = _CONVERTERS.get(java_param.getClass().getSimpleName())
            setattr(self, name, Param(self, name, java_param.doc(), convert))
            if self._java_obj.hasDefault(java_param):
                usual = self._java_obj.getDefault(java_param).get()
                listed = list(usual) if isinstance(usual, JavaArray) else usual
                self._defaultParamMap[getattr(self, name)] = listed
        self._params = None


class OwnEstimator(Stage, JavaEstimator):
    """Takes its parameters as keywords."""

    _model: ClassVar[type]

    def __init__(self, **values: object) -> None:
        super().__init__()
        self._java_obj = new_java_object(self._java_name, self.uid)
        self._create_params_from_java()
        self.setParams(**values)

    def _create_model(self, java_model: Any) -> Any:
        return self._model(java_model)


class OwnModel(Stage, JavaModel):
    def gpuRows(self) -> int:
        """The rows that GPUs have done for it."""
        return int(self._call_java("gpuRows"))

    def _call(self, name: str, *arguments: object) -> Any:
        """With the parameters as they are now."""
        self._transfer_params_to_java()
        return self._call_java(name, *arguments)
