package dev.bellows.bridge

import org.apache.spark.sql.catalyst.InternalRow
import org.apache.spark.sql.catalyst.expressions.{Attribute, GenericInternalRow}
import org.apache.spark.sql.execution.SampleExec
import org.apache.spark.sql.execution.datasources.{FileFormat, PartitionedFile}
import org.apache.spark.sql.execution.metric.SQLMetric
import org.apache.spark.sql.execution.window.{WindowEvaluatorFactory, WindowExec}
import org.apache.spark.sql.types.DataType

/** The calls that changed with Spark 4.2. */
object ChangedCalls {
  def seed(sample: SampleExec): Long = sample.resolvedSeed

  def windows(window: WindowExec, input: Seq[Attribute], spilled: SQLMetric): WindowEvaluatorFactory =
    new WindowEvaluatorFactory(
      window.windowExpression, window.partitionSpec, window.orderSpec, input, spilled,
      window.longMetric("numSegmentTreeFrames"), window.longMetric("numSegmentTreeFallbackFrames"))

  def fileMetadata(
      names: Seq[String],
      types: Seq[DataType],
      file: PartitionedFile,
      extractors: Map[String, PartitionedFile => Any]): InternalRow =
    FileFormat.updateMetadataInternalRow(new GenericInternalRow(names.size), names, file, extractors, types)
}
