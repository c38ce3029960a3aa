package dev.bellows.bridge

import org.apache.spark.rdd.RDD
import org.apache.spark.sql.connector.write.WriterCommitMessage
import org.apache.spark.sql.execution.SparkPlan
import org.apache.spark.sql.execution.datasources.{WriteFilesExecBase, WriteFilesSpec}

/** What a [[BellowsWriteExec]] does. */
trait WriteLogic extends Serializable {
  def write(child: SparkPlan, spec: WriteFilesSpec): RDD[WriterCommitMessage]
}

/** Writes its child's batches to files. */
case class BellowsWriteExec(logic: WriteLogic, child: SparkPlan) extends WriteFilesExecBase {
  override def stringArgs: Iterator[Any] = Iterator.empty

  override protected def doExecuteWrite(spec: WriteFilesSpec): RDD[WriterCommitMessage] =
    logic.write(child, spec)

  override protected def withNewChildInternal(newChild: SparkPlan): SparkPlan =
    copy(child = newChild)
}
