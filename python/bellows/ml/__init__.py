"""Bellows's estimators, for pyspark.ml's pipelines, tuning and persistence."""

import sys

from bellows.ml._neighbors import (
    Hdbscan,
    HdbscanModel,
    NearestNeighbors,
    NearestNeighborsModel,
)
from bellows.ml._stage import JAVA_PACKAGE
from bellows.ml._trees import (
    BoostedTreesClassificationModel,
    BoostedTreesClassifier,
    BoostedTreesRanker,
    BoostedTreesRankerModel,
    BoostedTreesRegressionModel,
    BoostedTreesRegressor,
)
from bellows.ml._twins import ALS, PCA, KMeans, LinearRegression, LogisticRegression

__all__ = [
    "ALS",
    "PCA",
    "BoostedTreesClassificationModel",
    "BoostedTreesClassifier",
    "BoostedTreesRanker",
    "BoostedTreesRankerModel",
    "BoostedTreesRegressionModel",
    "BoostedTreesRegressor",
    "Hdbscan",
    "HdbscanModel",
    "KMeans",
    "LinearRegression",
    "LogisticRegression",
    "NearestNeighbors",
    "NearestNeighborsModel",
]

# PySpark loads a saved stage from the module that has its Java package's name.
sys.modules[JAVA_PACKAGE] = sys.modules[__name__]
