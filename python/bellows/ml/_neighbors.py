"""Exact nearest neighbours and HDBSCAN."""

from pyspark.sql import DataFrame

from bellows.ml._stage import OwnEstimator, OwnModel


class NearestNeighborsModel(OwnModel):
    def items(self) -> DataFrame:
        """With their ids."""
        return self._call("items")

    def join(self, queries: DataFrame) -> DataFrame:
        """A row of query, item and distance for each neighbour."""
        return self._call("join", queries)


class HdbscanModel(OwnModel):
    @property
    def numClusters(self) -> int:
        return int(self._call("numClusters"))

    @property
    def clusterPersistence(self) -> list[float]:
        return list(self._call("clusterPersistence"))

    def dbscan(self, rows: DataFrame, distance: float) -> DataFrame:
        """The labels of DBSCAN at that distance, with border points as noise."""
        return self._call("dbscan", rows, float(distance))

    def points(self) -> DataFrame:
        """The distinct points, with their ids, counts, core distances and labels."""
        return self._call("points")

    def minimumSpanningTree(self) -> DataFrame:
        return self._call("minimumSpanningTree")

    def singleLinkageTree(self) -> DataFrame:
        return self._call("singleLinkageTree")

    def condensedTree(self) -> DataFrame:
        return self._call("condensedTree")


class NearestNeighbors(OwnEstimator):
    """Finds the exact k nearest items of each query."""

    _model = NearestNeighborsModel


class Hdbscan(OwnEstimator):
    """Clusters by density. minSamples counts the point itself."""

    _model = HdbscanModel
