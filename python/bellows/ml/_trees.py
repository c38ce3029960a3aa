"""Boosted trees, with the parameters of XGBoost4J-Spark."""

from dataclasses import dataclass
from typing import Any

from pyspark.ml.linalg import Vector
from pyspark.ml.wrapper import JavaPredictionModel
from pyspark.sql import DataFrame

from bellows.ml._stage import JAVA_PACKAGE, OwnEstimator, OwnModel, java_class


@dataclass(frozen=True)
class TrainingSummary:
    """The history has each round's metrics."""

    history: dict[str, list[float]]
    bestIteration: int


class _TreesModel(OwnModel):
    numFeatures = JavaPredictionModel.numFeatures
    predict = JavaPredictionModel.predict

    @classmethod
    def importXgboost(cls, path: str) -> Any:
        """From XGBoost's JSON."""
        return cls(java_class(f"{JAVA_PACKAGE}.{cls._java_name}").importXgboost(path))

    def exportXgboost(self, path: str) -> None:
        self._call("exportXgboost", path)

    @property
    def featureImportances(self) -> Vector:
        """Each feature's share of the gain of all splits."""
        return self._call("featureImportances")

    def getScore(self, importanceType: str = "weight") -> dict[str, float]:
        """XGBoost's weight, gain, cover, total_gain or total_cover."""
        return dict(self._java_obj.getScore(importanceType))

    @property
    def getNumTrees(self) -> int:
        return int(self._call("getNumTrees"))

    @property
    def summary(self) -> TrainingSummary:
        java = self._java_obj.summary()
        history = {name: list(values) for name, values in java.history().items()}
        return TrainingSummary(history, java.bestIteration())


class _Trees(OwnEstimator):
    def setEvalDataset(self, rows: DataFrame) -> Any:
        """The rows that early stopping watches."""
        self._java_obj.setEvalDataset(rows._jdf)
        return self


class BoostedTreesClassificationModel(_TreesModel):
    @property
    def numClasses(self) -> int:
        return int(self._call("numClasses"))


class BoostedTreesRegressionModel(_TreesModel):
    """Adds a prediction to each row."""


class BoostedTreesRankerModel(_TreesModel):
    """Adds a score to each row."""


class BoostedTreesClassifier(_Trees):
    """In place of XGBoostClassifier."""

    _model = BoostedTreesClassificationModel


class BoostedTreesRegressor(_Trees):
    """In place of XGBoostRegressor."""

    _model = BoostedTreesRegressionModel


class BoostedTreesRanker(_Trees):
    """In place of XGBoostRanker."""

    _model = BoostedTreesRankerModel
