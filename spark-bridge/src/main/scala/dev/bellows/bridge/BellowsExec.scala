package dev.bellows.bridge

import java.util.function.Supplier

import scala.jdk.CollectionConverters._

import org.apache.spark.SparkContext
import org.apache.spark.rdd.RDD
import org.apache.spark.sql.catalyst.InternalRow
import org.apache.spark.sql.catalyst.expressions.{Attribute, Expression, SortOrder}
import org.apache.spark.sql.catalyst.plans.physical.{Distribution, Partitioning}
import org.apache.spark.sql.connector.read.streaming.SparkDataStream
import org.apache.spark.sql.execution.{SparkPlan, StreamSourceAwareSparkPlan}
import org.apache.spark.sql.execution.metric.SQLMetric

/** What a [[BellowsExec]] does. */
trait PlanLogic extends Serializable {
  def name: String

  /** Spark's node that this stands in for, and whose promises it keeps. */
  def stock: SparkPlan

  def arguments(maxFields: Int): String

  def outputOrdering: Seq[SortOrder]

  def metrics(context: SparkContext): java.util.Map[String, SQLMetric]

  def canonicalize(node: BellowsExec): SparkPlan

  def execute(node: BellowsExec): RDD[InternalRow]

  def collect(node: BellowsExec): Array[InternalRow]
}

/** An operator. Its subqueries are an argument so that Spark runs and reuses them. */
case class BellowsExec(
    logic: PlanLogic,
    subqueryExpressions: Seq[Expression],
    children: Seq[SparkPlan])
    extends StreamSourceAwareSparkPlan {

  override def nodeName: String = logic.name

  // A stream's progress counts the rows of the nodes that name it.
  override def getStream: Option[SparkDataStream] = logic.stock match {
    case source: StreamSourceAwareSparkPlan => source.getStream
    case _ => None
  }

  override lazy val output: Seq[Attribute] = logic.stock.output

  override def outputPartitioning: Partitioning = logic.stock.outputPartitioning

  override def outputOrdering: Seq[SortOrder] = logic.outputOrdering

  override def requiredChildDistribution: Seq[Distribution] = logic.stock.requiredChildDistribution

  override lazy val metrics: Map[String, SQLMetric] = logic.metrics(sparkContext).asScala.toMap

  override def argString(maxFields: Int): String = logic.arguments(maxFields)

  override def doCanonicalize(): SparkPlan = logic.canonicalize(this)

  /** Runs the body once this node's subqueries have their results. */
  def whenReady[T](body: Supplier[T]): T = executeQuery(body.get)

  override def executeCollect(): Array[InternalRow] = logic.collect(this)

  override protected def doExecute(): RDD[InternalRow] = logic.execute(this)

  override protected def withNewChildrenInternal(newChildren: IndexedSeq[SparkPlan]): SparkPlan =
    copy(children = newChildren)
}
