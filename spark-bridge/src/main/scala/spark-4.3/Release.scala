package dev.bellows.bridge

import org.apache.spark.sql.catalyst.InternalRow
import org.apache.spark.sql.catalyst.expressions.UnsafeRow
import org.apache.spark.sql.catalyst.expressions.aggregate.{CollectList, CollectSet}
import org.apache.spark.sql.execution.{ExpandExec, FileSourceScanExec, LocalTableScanExec}
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec
import org.apache.spark.sql.types.{TimestampLTZNanosType, TimestampNTZNanosType}
import org.apache.spark.unsafe.types.{BinaryView, TimestampNanosVal}

/** What sets Spark 4.3 apart. */
object Release {
  /** Whether a plan's node, an aggregate or a type uses a feature that Spark 4.1 lacks. */
  def isNovel(part: AnyRef): Boolean = part match {
    case list: CollectList => !list.ignoreNulls
    case set: CollectSet => !set.ignoreNulls
    case expand: ExpandExec => expand.useSingleTask
    case scan: FileSourceScanExec => scan.useSingleTaskExecution
    case table: LocalTableScanExec => table.useSingleTask
    case shuffle: ShuffleExchangeExec => shuffle.pipelined
    case _: TimestampLTZNanosType | _: TimestampNTZNanosType => true
    case _ => false
  }
}

/** Leaves the rarer types of this release to an unsafe row. */
abstract class RowShell extends InternalRow {
  /** A row that holds just this field's bytes. */
  def alone(field: Int): UnsafeRow

  override def getBinaryView(field: Int): BinaryView = alone(field).getBinaryView(0)
  override def getTimestampLTZNanos(field: Int): TimestampNanosVal = alone(field).getTimestampLTZNanos(0)
  override def getTimestampNTZNanos(field: Int): TimestampNanosVal = alone(field).getTimestampNTZNanos(0)
}
