"""Needs PySpark, and the package with its jar."""

import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import bellows
from bellows import ml
from pyspark.ml import (
    Pipeline,
    PipelineModel,
    classification,
    clustering,
    feature,
    recommendation,
    regression,
)
from pyspark.ml.evaluation import BinaryClassificationEvaluator
from pyspark.ml.tuning import (
    ParamGridBuilder,
    TrainValidationSplit,
    TrainValidationSplitModel,
)
from pyspark.sql import SparkSession

SCRIPT = """
import sys
from pyspark.ml.clustering import KMeans
from pyspark.ml.linalg import Vectors
from pyspark.sql import SparkSession

spark = SparkSession.builder.config("spark.ui.enabled", False).getOrCreate()
rows = spark.createDataFrame([(Vectors.dense([x % 2 * 9, x / 99]),) for x in range(8)], ["features"])
model = KMeans().fit(rows)
print(sys.argv[1:], model.summary.clusterSizes, model._java_obj.parent().getClass().getName())
"""


class PackageTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        builder = bellows.enable(SparkSession.builder.master("local[2]"))
        cls.spark = (
            builder.config("spark.ui.enabled", False)
            .config("spark.sql.shuffle.partitions", 2)
            .getOrCreate()
        )
        cls.addClassCleanup(cls.spark.stop)
        cls.plain = cls.spark.range(200).selectExpr(
            "id",
            "id % 2 * 9 + sin(id) a",
            "cos(id * 3) b",
            "double(id % 2) label",
            "id % 5 part",
        )
        cls.assembler = feature.VectorAssembler(
            inputCols=["a", "b"], outputCol="features"
        )
        cls.rows = cls.assembler.transform(cls.plain).cache()

    def reloaded(self, stage, loader=None):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        stage.save(f"{folder.name}/stage")
        return (loader or type(stage)).load(f"{folder.name}/stage")

    def test_sql_is_accelerated(self):
        counts = self.plain.groupBy("part").count()
        self.assertEqual([row["count"] for row in counts.collect()], [40] * 5)
        self.assertIn(
            "BellowsHashAggregate",
            counts._jdf.queryExecution().executedPlan().toString(),
        )

    def test_twins_give_pysparks_models(self):
        ratings = {
            "userCol": "id",
            "itemCol": "part",
            "ratingCol": "a",
            "maxIter": 1,
            "numUserBlocks": 1,
            "numItemBlocks": 1,
            "seed": 1,
        }
        for stock, values, numbers in (
            (clustering.KMeans, {"seed": 1}, lambda model: model.clusterCenters()[0]),
            (
                regression.LinearRegression,
                {"regParam": 0.1},
                lambda model: model.coefficients,
            ),
            (
                classification.LogisticRegression,
                {"regParam": 0.1},
                lambda model: model.coefficients,
            ),
            (
                feature.PCA,
                {"k": 1, "inputCol": "features"},
                lambda model: model.explainedVariance,
            ),
            (
                recommendation.ALS,
                ratings,
                lambda model: model.itemFactors.orderBy("id").first().features,
            ),
        ):
            twin = self.reloaded(getattr(ml, stock.__name__)(**values))
            ours, theirs = twin.fit(self.rows), stock(**values).fit(self.rows)
            self.assertIs(type(ours), type(theirs))
            self.assertEqual(
                ours._java_obj.parent().getClass().getName(),
                f"dev.bellows.ml.{stock.__name__}",
            )
            for one, other in zip(numbers(ours), numbers(theirs), strict=True):
                self.assertAlmostEqual(one, other, places=3)

    def test_trees_work_in_pipelines_and_tuning(self):
        trees = ml.BoostedTreesClassifier(num_round=3, missing=-1).setEta(0.5)
        self.assertEqual((trees.getNumRound(), trees.getMaxDepth()), (3, 6))
        pipeline = self.reloaded(Pipeline(stages=[self.assembler, trees]))
        grid = (
            ParamGridBuilder().addGrid(pipeline.getStages()[1].numRound, [1, 2]).build()
        )
        tuned = TrainValidationSplit(
            estimator=pipeline,
            estimatorParamMaps=grid,
            evaluator=BinaryClassificationEvaluator(),
        ).fit(self.plain)
        best = self.reloaded(tuned, TrainValidationSplitModel).bestModel
        self.assertIsInstance(best, PipelineModel)
        self.assertEqual(
            best.transform(self.plain).where("prediction = label").count(), 200
        )
        model = best.stages[1]
        self.assertEqual(
            (model.getNumTrees, model.getEta(), model.numClasses), (1, 0.5, 2)
        )
        self.assertEqual(list(model.featureImportances), [1, 0])

    def test_trees_stop_early_and_export(self):
        trees = ml.BoostedTreesRegressor(
            featuresCol=["a", "b"],
            numRound=4,
            numEarlyStoppingRounds=2,
            monotoneConstraints=[1, 0],
        )
        model = trees.setEvalDataset(self.plain).fit(self.plain)
        self.assertEqual(
            {len(values) for values in model.summary.history.values()}, {4}
        )
        self.assertEqual(list(model.getScore()), ["a"])
        with tempfile.TemporaryDirectory() as folder:
            model.exportXgboost(f"{folder}/model.json")
            self.assertEqual(
                type(model).importXgboost(f"{folder}/model.json").getNumTrees, 4
            )
        ranker = ml.BoostedTreesRanker(groupCol="part", numRound=1).fit(self.rows)
        self.assertEqual(self.reloaded(ranker).getGroupCol(), "part")
        with self.assertRaisesRegex(TypeError, "no parameter 'depth'"):
            ml.BoostedTreesRegressor(depth=3)

    def test_neighbors_and_clusters(self):
        nearest = self.reloaded(ml.NearestNeighbors(k=2, idCol="id").fit(self.rows))
        self.assertEqual(
            nearest.transform(self.rows).where("indices[0] = id").count(), 200
        )
        self.assertEqual(nearest.setK(3).join(self.rows).count(), 600)
        clusters = self.reloaded(
            ml.Hdbscan(minClusterSize=60, minSamples=9).fit(self.rows)
        )
        self.assertEqual(
            (clusters.numClusters, len(clusters.clusterPersistence)), (2, 2)
        )
        self.assertEqual(clusters.minimumSpanningTree().count(), 199)
        self.assertEqual(
            clusters.dbscan(self.rows, 20).select("prediction").distinct().count(), 1
        )

    def test_an_unchanged_script_is_accelerated(self):
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "job.py").write_text(SCRIPT)
            command = [sys.executable, "-m", "bellows", "job.py", "--flag"]
            output = subprocess.run(
                command,
                cwd=folder,
                env=os.environ,
                capture_output=True,
                text=True,
                check=False,
            )
        self.assertIn(
            "['--flag'] [4, 4] dev.bellows.ml.KMeans", output.stdout, output.stderr
        )
