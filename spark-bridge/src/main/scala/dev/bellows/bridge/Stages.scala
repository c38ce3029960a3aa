package dev.bellows.bridge

import org.apache.spark.ml.{Estimator, Model, PredictionModel, Predictor}
import org.apache.spark.ml.classification.{ProbabilisticClassificationModel, ProbabilisticClassifier}
import org.apache.spark.ml.linalg.Vector
import org.apache.spark.ml.param.shared.HasWeightCol

// Spark's constructors read a stage's uid, and Java cannot set a field before they run.

abstract class PredictorShell[E <: Predictor[Vector, E, M], M <: PredictionModel[Vector, M]](
    override val uid: String)
    extends Predictor[Vector, E, M]
    with HasWeightCol

abstract class PredictionModelShell[M <: PredictionModel[Vector, M]](override val uid: String)
    extends PredictionModel[Vector, M]
    with HasWeightCol

abstract class ClassifierShell[
    E <: ProbabilisticClassifier[Vector, E, M],
    M <: ProbabilisticClassificationModel[Vector, M]](override val uid: String)
    extends ProbabilisticClassifier[Vector, E, M]
    with HasWeightCol

abstract class ClassificationModelShell[M <: ProbabilisticClassificationModel[Vector, M]](
    override val uid: String)
    extends ProbabilisticClassificationModel[Vector, M]
    with HasWeightCol

abstract class EstimatorShell[M <: Model[M]](override val uid: String) extends Estimator[M]

abstract class ModelShell[M <: Model[M]](override val uid: String) extends Model[M]
