package dev.bellows.bridge

import java.util.concurrent.CompletableFuture

import scala.concurrent.Future
import scala.jdk.CollectionConverters._
import scala.jdk.FutureConverters._

import org.apache.spark.SparkContext
import org.apache.spark.broadcast.Broadcast
import org.apache.spark.rdd.RDD
import org.apache.spark.sql.catalyst.InternalRow
import org.apache.spark.sql.catalyst.plans.logical.Statistics
import org.apache.spark.sql.catalyst.plans.physical.Partitioning
import org.apache.spark.sql.execution.SparkPlan
import org.apache.spark.sql.execution.exchange.{BroadcastExchangeExec, BroadcastExchangeLike}
import org.apache.spark.sql.execution.metric.SQLMetric

/** What a [[BellowsBroadcastExchangeExec]] does. */
trait BroadcastLogic extends Serializable {
  def name: String

  def stock: BroadcastExchangeExec

  def metrics(context: SparkContext): java.util.Map[String, SQLMetric]

  def canonicalize(node: BellowsBroadcastExchangeExec): SparkPlan

  def start(node: BellowsBroadcastExchangeExec): BroadcastRun
}

/** One execution of a broadcast. */
trait BroadcastRun {
  def result: CompletableFuture[Broadcast[AnyRef]]

  def statistics: Statistics

  /** The rows in the form that Spark's own operators expect. */
  def forSpark(): Broadcast[AnyRef]
}

case class BellowsBroadcastExchangeExec(logic: BroadcastLogic, child: SparkPlan)
    extends BroadcastExchangeLike {

  @transient lazy val run: BroadcastRun = logic.start(this)

  override def nodeName: String = logic.name

  override def outputPartitioning: Partitioning = logic.stock.outputPartitioning

  override lazy val metrics: Map[String, SQLMetric] = logic.metrics(sparkContext).asScala.toMap

  // The statistics are read from the metrics, and a broadcast runs only once.
  override def resetMetrics(): Unit = {}

  override def stringArgs: Iterator[Any] = Iterator(s"[plan_id=$id]")

  override def doCanonicalize(): SparkPlan = logic.canonicalize(this)

  override def relationFuture: CompletableFuture[Broadcast[Any]] =
    run.result.asInstanceOf[CompletableFuture[Broadcast[Any]]]

  override protected def completionFuture: Future[Broadcast[Any]] = relationFuture.asScala

  override def runtimeStatistics: Statistics = run.statistics

  override protected def doPrepare(): Unit = run

  override protected def doExecute(): RDD[InternalRow] = logic.stock.execute()

  override def doExecuteBroadcast[T](): Broadcast[T] = run.forSpark().asInstanceOf[Broadcast[T]]

  override protected def withNewChildInternal(newChild: SparkPlan): SparkPlan =
    copy(child = newChild)
}
