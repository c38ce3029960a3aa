package dev.bellows.bridge

import scala.jdk.CollectionConverters._

import org.apache.spark.SparkContext
import org.apache.spark.rdd.RDD
import org.apache.spark.sql.connector.write.WriterCommitMessage
import org.apache.spark.sql.execution.SparkPlan
import org.apache.spark.sql.execution.datasources.{WriteFilesExecBase, WriteFilesSpec}
import org.apache.spark.sql.execution.metric.SQLMetric

/** What a [[BellowsWriteExec]] does. */
trait WriteLogic extends Serializable {
  def metrics(context: SparkContext): java.util.Map[String, SQLMetric]

  def write(node: BellowsWriteExec, spec: WriteFilesSpec): RDD[WriterCommitMessage]
}

/** Writes its child's batches to files. */
case class BellowsWriteExec(logic: WriteLogic, child: SparkPlan) extends WriteFilesExecBase {
  override lazy val metrics: Map[String, SQLMetric] = logic.metrics(sparkContext).asScala.toMap

  override def stringArgs: Iterator[Any] = Iterator.empty

  override protected def doExecuteWrite(spec: WriteFilesSpec): RDD[WriterCommitMessage] =
    logic.write(this, spec)

  override protected def withNewChildInternal(newChild: SparkPlan): SparkPlan =
    copy(child = newChild)
}
