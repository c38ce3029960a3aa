package dev.bellows.bridge

import org.apache.spark.sql.catalyst.InternalRow
import org.apache.spark.sql.catalyst.expressions.UnsafeRow
import org.apache.spark.sql.catalyst.expressions.aggregate.{CollectList, CollectSet}
import org.apache.spark.unsafe.types.BinaryView

/** What sets Spark 4.2 apart. */
object Release {
  /** Whether a plan's node, an aggregate or a type uses a feature that Spark 4.1 lacks. */
  def isNovel(part: AnyRef): Boolean = part match {
    case list: CollectList => !list.ignoreNulls
    case set: CollectSet => !set.ignoreNulls
    case _ => false
  }
}

/** Leaves the rarer types of this release to an unsafe row. */
abstract class RowShell extends InternalRow {
  /** A row that holds just this field's bytes. */
  def alone(field: Int): UnsafeRow

  override def getBinaryView(field: Int): BinaryView = alone(field).getBinaryView(0)
}
