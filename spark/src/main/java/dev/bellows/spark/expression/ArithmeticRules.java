package dev.bellows.spark.expression;

import static dev.bellows.kernel.expression.Expressions.constant;

import dev.bellows.kernel.column.Type;
import dev.bellows.kernel.expression.Expression;
import dev.bellows.kernel.expression.Expressions;
import dev.bellows.kernel.function.Floats;
import dev.bellows.kernel.function.Integers;
import dev.bellows.spark.row.Layout;
import java.util.function.Supplier;
import org.apache.spark.sql.catalyst.expressions.Abs;
import org.apache.spark.sql.catalyst.expressions.Add;
import org.apache.spark.sql.catalyst.expressions.BinaryArithmetic;
import org.apache.spark.sql.catalyst.expressions.BitwiseAnd;
import org.apache.spark.sql.catalyst.expressions.BitwiseOr;
import org.apache.spark.sql.catalyst.expressions.BitwiseXor;
import org.apache.spark.sql.catalyst.expressions.Divide;
import org.apache.spark.sql.catalyst.expressions.EvalMode;
import org.apache.spark.sql.catalyst.expressions.IntegralDivide;
import org.apache.spark.sql.catalyst.expressions.IsNaN;
import org.apache.spark.sql.catalyst.expressions.Multiply;
import org.apache.spark.sql.catalyst.expressions.Remainder;
import org.apache.spark.sql.catalyst.expressions.Subtract;
import org.apache.spark.sql.catalyst.expressions.UnaryMinus;
import org.apache.spark.sql.catalyst.optimizer.NormalizeNaNAndZero;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.NumericType;

/** Arithmetic. Decimal operands go on to {@link DecimalRules}. */
final class ArithmeticRules {
  private ArithmeticRules() {}

  static void register(Rules rules) {
    rules.add(Add.class, (add, to) -> binary(add, "add", to));
    rules.add(Subtract.class, (subtract, to) -> binary(subtract, "subtract", to));
    rules.add(Multiply.class, (multiply, to) -> binary(multiply, "multiply", to));
    rules.add(Divide.class, ArithmeticRules::divide);
    rules.add(IntegralDivide.class, (divide, to) -> integerDivision(divide, "divide", to));
    rules.add(Remainder.class, (remainder, to) -> integerDivision(remainder, "remainder", to));
    rules.add(UnaryMinus.class, ArithmeticRules::negate);
    rules.add(Abs.class, ArithmeticRules::absolute);
    rules.call(BitwiseAnd.class, Integers.class, "bitwiseAnd");
    rules.call(BitwiseOr.class, Integers.class, "bitwiseOr");
    rules.call(BitwiseXor.class, Integers.class, "bitwiseXor");
    rules.call(NormalizeNaNAndZero.class, Floats.class, "normalize");
    rules.add(
        IsNaN.class,
        (test, to) ->
            Expressions.coalesce(to.callOnChildren(Floats.class, "isNaN", test), constant(0)));
  }

  private static Expression binary(BinaryArithmetic operation, String name, Translation to) {
    DataType type = operation.dataType();
    if (type instanceof DecimalType) {
      return DecimalRules.arithmetic(operation, name, to);
    }
    if (Layout.typeOf(type).isFloating()) {
      return rounded(to.callOnChildren(Floats.class, name, operation), to);
    }
    if (!(type instanceof IntegralType)) {
      return to.declineTypes(operation);
    }
    return integer(
        name,
        operation,
        isChecked(operation),
        to.of(operation.left()),
        to.of(operation.right()),
        to);
  }

  private static Expression integer(
      String name,
      org.apache.spark.sql.catalyst.expressions.Expression operation,
      boolean checked,
      Expression left,
      Expression right,
      Translation to) {
    DataType type = operation.dataType();
    String function = checked && type instanceof LongType ? name + "Exact" : name;
    return narrowed(to.call(Integers.class, function, Type.INT64, left, right), type, checked, to);
  }

  /** Brings a 64-bit result into an integer type's range: by wrapping, or else by giving up. */
  static Expression narrowed(Expression value, DataType type, boolean checked, Translation to) {
    if (type instanceof LongType) {
      return to.retype(value, Type.INT64);
    }
    Expression bits = constant(8L * type.defaultSize());
    return to.call(Integers.class, checked ? "fit" : "wrap", Type.INT32, value, bits);
  }

  private static Expression rounded(Expression value, Translation to) {
    return value.type() == Type.FLOAT32
        ? to.call(Floats.class, "toFloat", Type.FLOAT32, value)
        : value;
  }

  private static Expression divide(Divide divide, Translation to) {
    if (divide.dataType() instanceof DecimalType) {
      return DecimalRules.arithmetic(divide, "divide", to);
    }
    if (!(divide.dataType() instanceof DoubleType)) {
      return to.declineTypes(divide);
    }
    Expression dividend = to.of(divide.left());
    Expression divisor = to.of(divide.right());
    return nullOnZero(
        divide,
        to.call(Floats.class, "normalize", Type.INT64, divisor),
        () -> to.call(Floats.class, "divide", Type.FLOAT64, dividend, divisor),
        to);
  }

  private static Expression integerDivision(
      BinaryArithmetic operation, String name, Translation to) {
    if (!(operation.left().dataType() instanceof IntegralType)) {
      return to.declineTypes(operation);
    }
    Expression dividend = to.of(operation.left());
    Expression divisor = to.of(operation.right());
    Type type = Translation.typeOf(operation);
    Supplier<Expression> result = () -> to.call(Integers.class, name, type, dividend, divisor);
    boolean safeDivisor = divisor instanceof Expression.Constant fixed && fixed.word() > 0;
    return safeDivisor ? to.infallibly(result) : nullOnZero(operation, divisor, result, to);
  }

  /** Outside ANSI mode a zero divisor is an everyday case, too common to leave to Spark. */
  static Expression nullOnZero(
      BinaryArithmetic division,
      Expression divisor,
      Supplier<Expression> quotient,
      Translation to) {
    if (isAnsi(division.evalMode())) {
      return quotient.get();
    }
    Expression result = to.infallibly(quotient);
    return Expressions.choose(to.isZero(divisor), new Expression.Null(result.type()), result);
  }

  private static Expression negate(UnaryMinus negation, Translation to) {
    DataType type = negation.dataType();
    if (Layout.typeOf(type).isFloating()) {
      return to.callOnChildren(Floats.class, "negate", negation);
    }
    Expression value = to.of(negation.child());
    if (type instanceof DecimalType) {
      return to.call(Integers.class, "subtractExact", value.type(), constant(0), value);
    }
    return type instanceof IntegralType
        ? integer("subtract", negation, negation.failOnError(), constant(0), value, to)
        : to.declineTypes(negation);
  }

  private static Expression absolute(Abs absolute, Translation to) {
    DataType type = absolute.dataType();
    if (Layout.typeOf(type).isFloating()) {
      return to.callOnChildren(Floats.class, "absolute", absolute);
    }
    if (!(type instanceof NumericType)) {
      return to.declineTypes(absolute);
    }
    Expression value = to.callOnChildren(Integers.class, "absoluteExact", absolute);
    return type instanceof DecimalType ? value : narrowed(value, type, true, to);
  }

  private static boolean isChecked(BinaryArithmetic operation) {
    return !operation.evalMode().equals(EvalMode.LEGACY());
  }

  static boolean isAnsi(scala.Enumeration.Value mode) {
    return mode.equals(EvalMode.ANSI());
  }
}
