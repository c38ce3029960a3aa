package dev.bellows.bridge

import org.apache.spark.rdd.RDD
import org.apache.spark.sql.catalyst.InternalRow
import org.apache.spark.sql.catalyst.expressions.{Attribute, SortOrder}
import org.apache.spark.sql.catalyst.plans.physical.Partitioning
import org.apache.spark.sql.execution.SparkPlan

/** What a [[BellowsMarkerExec]] notes. */
trait Marker extends Serializable {
  def name: String

  /** The plan that takes the marker's place when its children change. */
  def rebuild(children: Seq[SparkPlan]): SparkPlan
}

/** Carries a decision about its first child from planning to the conversion of its stage. */
case class BellowsMarkerExec(marker: Marker, children: Seq[SparkPlan]) extends SparkPlan {
  override def nodeName: String = marker.name

  override def output: Seq[Attribute] = children.head.output

  override def outputPartitioning: Partitioning = children.head.outputPartitioning

  override def outputOrdering: Seq[SortOrder] = children.head.outputOrdering

  override def argString(maxFields: Int): String = marker.toString

  override def doCanonicalize(): SparkPlan = copy(children = Seq(children.head.canonicalized))

  override protected def doExecute(): RDD[InternalRow] = children.head.execute()

  override protected def withNewChildrenInternal(newChildren: IndexedSeq[SparkPlan]): SparkPlan =
    marker.rebuild(newChildren)
}
