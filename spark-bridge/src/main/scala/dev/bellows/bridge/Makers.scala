package dev.bellows.bridge

import org.apache.parquet.schema.MessageType

import org.apache.spark.sql.catalyst.expressions.{Attribute, MutableProjection, ScalaUDF, UnsafeRow}
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression
import org.apache.spark.sql.catalyst.plans.physical.Partitioning
import org.apache.spark.sql.catalyst.util.RebaseDateTime.RebaseSpec
import org.apache.spark.sql.execution.{FileSourceScanExec, LocalTableScanExec, SparkPlan}
import org.apache.spark.sql.execution.aggregate.AggregationIterator
import org.apache.spark.sql.execution.datasources.HadoopFsRelation
import org.apache.spark.sql.execution.datasources.parquet.ParquetFilters
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec

/** Makes objects to which Spark's releases keep adding arguments. Java cannot leave those out. */
object Makers {
  def emptyTable(): SparkPlan = LocalTableScanExec(Nil, Nil, None)

  def shuffle(partitioning: Partitioning, child: SparkPlan): SparkPlan =
    ShuffleExchangeExec(partitioning, child)

  def scanOf(relation: HadoopFsRelation, like: FileSourceScanExec): FileSourceScanExec =
    like.copy(relation = relation)

  def deterministic(udf: ScalaUDF): ScalaUDF = udf.copy(udfDeterministic = true)

  def parquetFilters(
      schema: MessageType,
      dates: Boolean,
      timestamps: Boolean,
      decimals: Boolean,
      strings: Boolean,
      inThreshold: Int,
      caseSensitive: Boolean,
      rebase: RebaseSpec): ParquetFilters =
    new ParquetFilters(schema, dates, timestamps, decimals, strings, inThreshold, caseSensitive, rebase)

  /** One of Spark's iterators, with no rows, for the projections that it builds. */
  def aggregation(partition: Int, inputs: Seq[Attribute], aggregate: AggregateExpression): AggregationIterator = {
    val result = Seq(aggregate.resultAttribute)
    new AggregationIterator(partition, Nil, inputs, Seq(aggregate), result, 0, result, MutableProjection.create) {
      override def hasNext: Boolean = false
      override def next(): UnsafeRow = throw new NoSuchElementException
    }
  }
}
