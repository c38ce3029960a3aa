"""Starts a standalone master and a worker of its own, on loopback, with every protection on."""

import os
import secrets
import socket
import subprocess
import tempfile
import unittest
from pathlib import Path

import bellows
import pyspark
from bellows import ml
from pyspark.ml.feature import VectorAssembler
from pyspark.sql import SparkSession

QUERY = """
SELECT a.part, count(DISTINCT b.name), sum(a.id), max(rank) FROM
  (SELECT *, rank() OVER (PARTITION BY part ORDER BY name) rank FROM rows) a JOIN rows b ON a.id = b.id * 2
GROUP BY 1 ORDER BY 1
"""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


class StandaloneTest(unittest.TestCase):
    def start(self, name, *arguments):
        home = Path(pyspark.__file__).parent
        command = [
            home / "bin/spark-class",
            f"org.apache.spark.deploy.{name}",
            "--host",
            "127.0.0.1",
            "--webui-port",
            "0",
        ]
        process = subprocess.Popen(
            [*command, "--properties-file", self.folder / "spark.conf", *arguments],
            env=os.environ | {"SPARK_HOME": str(home), "SPARK_LOCAL_IP": "127.0.0.1"},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        self.addCleanup(process.wait)
        self.addCleanup(process.terminate)

    def setUp(self):
        folder = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        shared = {
            "spark.authenticate": "true",
            "spark.authenticate.secret": secrets.token_hex(),
            "spark.network.crypto.enabled": "true",
            "spark.shuffle.service.enabled": "true",
            "spark.shuffle.service.port": free_port(),
            "spark.master.rest.enabled": "false",
        }
        (self.folder / "spark.conf").write_text(
            "".join(f"{key} {value}\n" for key, value in shared.items())
        )
        port = free_port()
        master = f"spark://127.0.0.1:{port}"
        self.start("master.Master", "--port", str(port))
        self.start(
            "worker.Worker",
            "--cores",
            "2",
            "--memory",
            "2g",
            "--work-dir",
            self.folder / "work",
            master,
        )
        own = {
            "spark.dynamicAllocation.enabled": True,
            "spark.dynamicAllocation.executorIdleTimeout": "5s",
            "spark.executor.cores": 1,
            "spark.io.encryption.enabled": True,
            "spark.speculation": True,
            "spark.serializer": "org.apache.spark.serializer.KryoSerializer",
            "spark.sql.shuffle.partitions": 4,
            "spark.sql.autoBroadcastJoinThreshold": "100k",
            "spark.ui.enabled": False,
        }
        self.spark = bellows.enable(
            SparkSession.builder.master(master).config(map=shared | own)
        ).getOrCreate()
        self.addCleanup(self.spark.stop)

    def test_sql_and_learners_run(self):
        path = str(self.folder / "rows")
        self.spark.sql(
            "SELECT id, int(id % 7) part, 'é' || id % 999 name, double(id % 2) label FROM range(0, 200000, 1, 3)"
        ).write.parquet(path)
        rows = self.spark.read.parquet(path)
        rows.createOrReplaceTempView("rows")
        ours = self.spark.sql(QUERY)
        answer = ours.collect()
        self.assertIn(
            "BellowsShuffledHashJoin",
            ours._jdf.queryExecution().executedPlan().toString(),
        )
        self.spark.conf.set("spark.bellows.enabled", False)
        self.assertEqual(answer, self.spark.sql(QUERY).collect())
        self.spark.conf.set("spark.bellows.enabled", True)

        points = VectorAssembler(inputCols=["label"], outputCol="features").transform(
            rows.where("id < 3000")
        )
        self.assertEqual(
            ml.KMeans(maxIter=2).fit(points).summary.clusterSizes, [1500, 1500]
        )
        for learner in (
            ml.LogisticRegression(maxIter=2),
            ml.BoostedTreesClassifier(numRound=2),
        ):
            self.assertEqual(
                learner.fit(points)
                .transform(points)
                .where("prediction = label")
                .count(),
                3000,
            )
        ratings = {
            "userCol": "id",
            "itemCol": "part",
            "ratingCol": "label",
            "maxIter": 1,
            "numUserBlocks": 2,
            "numItemBlocks": 2,
        }
        self.assertEqual(
            ml.ALS(**ratings).fit(points).recommendForAllItems(2).count(), 7
        )
        self.assertEqual(
            ml.NearestNeighbors(k=2)
            .fit(points)
            .transform(points)
            .where("distances[1] = 0")
            .count(),
            3000,
        )
