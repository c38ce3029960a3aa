"""pyspark.ml's own estimators, fitted by Bellows. They are saved as pyspark.ml's."""

from typing import Any

from pyspark import SparkContext
from pyspark.ml import classification, clustering, feature, recommendation, regression
from pyspark.ml.wrapper import JavaEstimator
from pyspark.sql import DataFrame

from bellows._session import has_plugin
from bellows.ml._stage import Reader, new_java_object


def _fit_java(stage: Any, dataset: DataFrame) -> Any:
    stage._transfer_params_to_java()
    stock = stage._java_obj
    twin = new_java_object(stock.getClass().getSimpleName(), stock.uid())
    return stock.copyValues(twin, stage._empty_java_param_map()).fit(dataset._jdf)


class _Twin(JavaEstimator):
    _fit_java = _fit_java

    @classmethod
    def read(cls) -> Reader:
        return Reader(cls, cls()._java_obj.getClass().getName())

    @classmethod
    def _from_java(cls, java_stage: Any) -> Any:
        stage = cls()
        stage._java_obj = java_stage
        stage._resetUid(java_stage.uid())
        stage._transfer_params_from_java()
        return stage


class ALS(_Twin, recommendation.ALS):
    """Alternating least squares."""


class KMeans(_Twin, clustering.KMeans):
    """k-means."""


class LinearRegression(_Twin, regression.LinearRegression):
    """Linear regression."""


class LogisticRegression(_Twin, classification.LogisticRegression):
    """Logistic regression."""


class PCA(_Twin, feature.PCA):
    """Principal components."""


def replace_pysparks() -> None:
    """Has pyspark.ml's classes fit as these do, wherever the plugin is on."""

    def fit(stage: Any, dataset: DataFrame) -> Any:
        ours = has_plugin(SparkContext._active_spark_context)
        return (_fit_java if ours else JavaEstimator._fit_java)(stage, dataset)

    for twin in (ALS, KMeans, LinearRegression, LogisticRegression, PCA):
        setattr(twin.__bases__[1], "_fit_java", fit)  # noqa: B010
