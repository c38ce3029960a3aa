package dev.bellows.bridge

import scala.concurrent.Future
import scala.jdk.CollectionConverters._

import org.apache.spark.{ShuffleDependency, SparkContext}
import org.apache.spark.rdd.RDD
import org.apache.spark.sql.catalyst.InternalRow
import org.apache.spark.sql.catalyst.plans.logical.Statistics
import org.apache.spark.sql.catalyst.plans.physical.Partitioning
import org.apache.spark.sql.execution.{ShufflePartitionSpec, SparkPlan}
import org.apache.spark.sql.execution.exchange.{ShuffleExchangeExec, ShuffleExchangeLike, ShuffleOrigin}
import org.apache.spark.sql.execution.metric.SQLMetric

/** What a [[BellowsShuffleExchangeExec]] does. */
trait ShuffleLogic extends Serializable {
  def stock: ShuffleExchangeExec

  def metrics(context: SparkContext): java.util.Map[String, SQLMetric]

  def start(node: BellowsShuffleExchangeExec): ShuffleRun
}

/** One execution of a shuffle. */
trait ShuffleRun {
  def dependency: ShuffleDependency[_, _, _]

  /** Gives the map stage's statistics, whose class is private to Spark. */
  def submit(): Future[_]

  def statistics: Statistics

  def read(specs: Array[ShufflePartitionSpec]): RDD[InternalRow]

  def readAll(): RDD[InternalRow]
}

case class BellowsShuffleExchangeExec(logic: ShuffleLogic, child: SparkPlan)
    extends ShuffleExchangeLike {

  @transient lazy val run: ShuffleRun = executeQuery(logic.start(this))

  override def outputPartitioning: Partitioning = logic.stock.outputPartitioning

  override def shuffleOrigin: ShuffleOrigin = logic.stock.shuffleOrigin

  override def advisoryPartitionSize: Option[Long] = logic.stock.advisoryPartitionSize

  override lazy val metrics: Map[String, SQLMetric] = logic.metrics(sparkContext).asScala.toMap

  override def stringArgs: Iterator[Any] =
    Iterator(outputPartitioning, shuffleOrigin, s"[plan_id=$id]")

  override def doCanonicalize(): SparkPlan = logic.stock.withNewChildren(children).canonicalized

  override def numMappers: Int = run.dependency.rdd.getNumPartitions

  override def numPartitions: Int = run.dependency.partitioner.numPartitions

  override def shuffleId: Int = run.dependency.shuffleId

  override protected def mapOutputStatisticsFuture: Future[Nothing] =
    run.submit().asInstanceOf[Future[Nothing]]

  override def runtimeStatistics: Statistics = run.statistics

  override def getShuffleRDD(specs: Array[ShufflePartitionSpec]): RDD[_] = run.read(specs)

  override protected def doExecute(): RDD[InternalRow] = run.readAll()

  override protected def withNewChildInternal(newChild: SparkPlan): SparkPlan =
    copy(child = newChild)
}
