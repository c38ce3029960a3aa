package dev.bellows.bridge

import org.apache.spark.sql.catalyst.InternalRow
import org.apache.spark.sql.catalyst.expressions.UnsafeRow
import org.apache.spark.unsafe.types.{GeographyVal, GeometryVal}

/** What sets Spark 4.1 apart. */
object Release {
  /** Whether a plan's node, an aggregate or a type uses a feature that Spark 4.1 lacks. */
  def isNovel(part: AnyRef): Boolean = false
}

/** Leaves the rarer types of this release to an unsafe row. */
abstract class RowShell extends InternalRow {
  /** A row that holds just this field's bytes. */
  def alone(field: Int): UnsafeRow

  override def getGeography(field: Int): GeographyVal = alone(field).getGeography(0)
  override def getGeometry(field: Int): GeometryVal = alone(field).getGeometry(0)
}
