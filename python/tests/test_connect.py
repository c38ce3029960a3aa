"""Starts a Spark Connect server of its own, on loopback."""

import unittest

import bellows
from pyspark.ml.clustering import KMeans
from pyspark.ml.linalg import Vectors
from pyspark.sql import SparkSession


class ConnectTest(unittest.TestCase):
    def test_a_plain_client_is_accelerated(self):
        server = {
            "spark.connect.grpc.binding.address": "127.0.0.1",
            "spark.sql.pyspark.jvmStacktrace.enabled": True,
            "spark.ui.enabled": False,
        }
        builder = SparkSession.builder.remote("local[2]").config(map=server)
        spark = bellows.enable(builder).getOrCreate()
        self.addCleanup(spark.stop)
        counts = spark.range(90).selectExpr("id % 3 part").groupBy("part").count()
        self.assertEqual([row["count"] for row in counts.collect()], [30] * 3)
        self.assertIn("BellowsHashAggregate", counts.executionInfo.metrics.toText())
        rows = spark.createDataFrame(
            [(Vectors.dense([x % 2 * 9, x]),) for x in range(4)], ["features"]
        )
        self.assertEqual(KMeans().fit(rows).summary.clusterSizes, [2, 2])
        # The server's stack trace shows whose estimator it ran.
        with self.assertRaisesRegex(Exception, "dev.bellows.ml.KMeans.fit"):
            KMeans(featuresCol="absent").fit(rows)
