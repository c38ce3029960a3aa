package dev.bellows.bridge

import org.apache.spark.sql.catalyst.InternalRow
import org.apache.spark.sql.catalyst.expressions.Expression
import org.apache.spark.sql.catalyst.expressions.codegen.{CodeGenerator, CodegenContext, ExprCode}
import org.apache.spark.sql.catalyst.expressions.codegen.Block._
import org.apache.spark.sql.types.DataType

/** What a [[BellowsCall]] computes. */
trait CallLogic extends Serializable {
  def name: String
  def dataType: DataType

  /** For one row's arguments at a time, where Spark runs the plan. */
  def forRows(types: Seq[DataType]): java.util.function.Function[Array[AnyRef], AnyRef]
}

/** A function of ours, such as a model's prediction. */
case class BellowsCall(logic: CallLogic, children: Seq[Expression]) extends Expression {
  @transient lazy val function: java.util.function.Function[Array[AnyRef], AnyRef] =
    logic.forRows(children.map(_.dataType))

  override def prettyName: String = logic.name
  override def dataType: DataType = logic.dataType
  override def nullable: Boolean = true
  override def foldable: Boolean = false
  override protected def flatArguments: Iterator[Any] = children.iterator

  override def eval(input: InternalRow): Any =
    function(children.map(_.eval(input).asInstanceOf[AnyRef]).toArray)

  override protected def doGenCode(context: CodegenContext, result: ExprCode): ExprCode = {
    val target = context.addReferenceObj("call", this, classOf[BellowsCall].getName)
    val arguments = context.freshName("arguments")
    val value = context.freshName("value")
    val setters = children.map(_.genCode(context)).zipWithIndex.map { case (child, index) =>
      s"${child.code}\nif (!${child.isNull}) $arguments[$index] = ${child.value};"
    }
    val setAll = context.splitExpressionsWithCurrentInputs(
      setters,
      extraArguments = Seq("Object[]" -> arguments))
    val javaType = CodeGenerator.javaType(dataType)
    result.copy(code = code"""
      Object[] $arguments = new Object[${children.size}];
      $setAll
      Object $value = $target.function().apply($arguments);
      boolean ${result.isNull} = $value == null;
      $javaType ${result.value} = ${CodeGenerator.defaultValue(dataType)};
      if ($value != null) ${result.value} = (${CodeGenerator.boxedType(dataType)}) $value;""")
  }

  override protected def withNewChildrenInternal(newChildren: IndexedSeq[Expression]): Expression =
    copy(children = newChildren)
}
