package dev.bellows.spark.aggregate;

import dev.bellows.kernel.column.Type;
import dev.bellows.kernel.device.Reduction;
import dev.bellows.kernel.device.Reduction.Kind;
import dev.bellows.spark.interop.Scala;
import dev.bellows.spark.interop.Trees;
import dev.bellows.spark.operator.Inputs;
import dev.bellows.spark.row.Layout;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Coalesce;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.EvalMode;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NumericEvalContext;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.catalyst.expressions.Subtract;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.expressions.aggregate.Average;
import org.apache.spark.sql.catalyst.expressions.aggregate.Count;
import org.apache.spark.sql.catalyst.expressions.aggregate.DeclarativeAggregate;
import org.apache.spark.sql.catalyst.expressions.aggregate.Max;
import org.apache.spark.sql.catalyst.expressions.aggregate.Min;
import org.apache.spark.sql.catalyst.expressions.aggregate.Sum;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.NumericType;
import scala.Option;

/**
 * Expresses Spark's aggregation buffers through our reductions. The buffers are Spark's exactly, so
 * the other half of an aggregation may be Spark's own.
 */
public final class AggregateBuffers {
  private static final int SUM_EXTRA_DIGITS = 10;

  /** The keys, then what the reductions read. */
  public final List<Expression> inputs;

  public final List<Reduction> reductions = new ArrayList<>();

  /** An attribute for each reduction's result. */
  public final List<Attribute> results = new ArrayList<>();

  private final boolean inUnsafeRows;

  /** Where Spark keeps its buffers in unsafe rows, each step of a decimal sum has to fit one. */
  public AggregateBuffers(List<Expression> keys, boolean inUnsafeRows) {
    this.inUnsafeRows = inUnsafeRows;
    inputs = new ArrayList<>(keys);
  }

  /** Whether our reductions can stand for it. */
  public static boolean isReducible(AggregateFunction function) {
    if (function instanceof Sum sum) {
      return sum.dataType() instanceof NumericType
          && !(sum.dataType() instanceof LongType && isMode(sum, EvalMode.TRY()));
    } else if (function instanceof Average average) {
      return average.child().dataType() instanceof NumericType;
    } else if (function instanceof Min || function instanceof Max) {
      return Layout.canCompare(function.dataType());
    }
    return function instanceof Count;
  }

  /** With no keys, Spark lets the total under an average grow past 38 digits. */
  static boolean mayOutgrowItsBuffer(AggregateFunction function) {
    return function instanceof Average average
        && average.child().dataType() instanceof DecimalType decimal
        && !hasRoomForSum(decimal);
  }

  /** Outside generated code, Spark fails such a sum as soon as its running total does not fit. */
  static boolean mayOverflowOnItsWay(AggregateFunction function) {
    return function instanceof Sum sum
        && sum.child().dataType() instanceof DecimalType decimal
        && !hasRoomForSum(decimal);
  }

  /** The function's final value, over {@link #results}. */
  public Expression valueOf(AggregateExpression aggregate) {
    DeclarativeAggregate function = (DeclarativeAggregate) aggregate.aggregateFunction();
    return Trees.substitute(
        function.evaluateExpression(), Scala.list(function.aggBufferAttributes()), add(aggregate));
  }

  private static boolean hasRoomForSum(DecimalType type) {
    return type.precision() + SUM_EXTRA_DIGITS <= DecimalType.MAX_PRECISION();
  }

  private static boolean isMode(Sum sum, scala.Enumeration.Value mode) {
    return sum.evalContext().evalMode().equals(mode);
  }

  /** The values of the function's buffer, over {@link #results}. */
  List<Expression> add(AggregateExpression aggregate) {
    AggregateFunction function = aggregate.aggregateFunction();
    if (SparkAggregate.merges(aggregate)) {
      return merge(function, Trees.expressions(function.inputAggBufferAttributes()));
    }
    return update(function, filtered(aggregate, argumentOf(function)));
  }

  /** Null in the rows that the aggregate's FILTER drops. */
  static Expression filtered(AggregateExpression aggregate, Expression value) {
    return aggregate.filter().isDefined()
        ? new If(aggregate.filter().get(), value, new Literal(null, value.dataType()))
        : value;
  }

  private static Expression argumentOf(AggregateFunction function) {
    List<Expression> arguments = Trees.children(function);
    if (!(function instanceof Count)) {
      return arguments.get(0);
    }
    arguments.removeIf(argument -> !argument.nullable());
    Expression one = new Literal(1, DataTypes.IntegerType);
    if (arguments.size() <= 1) {
      return arguments.isEmpty() ? one : arguments.get(0);
    }
    Expression anyNull =
        arguments.stream().<Expression>map(IsNull::new).reduce(Or::new).orElseThrow();
    return new If(anyNull, new Literal(null, DataTypes.IntegerType), one);
  }

  private List<Expression> update(AggregateFunction function, Expression value) {
    if (function instanceof Count) {
      return List.of(count(value));
    }
    if (function instanceof Min || function instanceof Max) {
      return merge(function, List.of(value));
    }
    DataType type = function.aggBufferAttributes().head().dataType();
    if (type instanceof DecimalType) {
      Expression total = reduce(Kind.SUM_DECIMAL, value, type);
      return List.of(total, function instanceof Sum ? isZero(count(value)) : count(value));
    }
    Expression widened =
        type instanceof LongType || type.equals(value.dataType())
            ? value
            : new Cast(value, type, Option.empty());
    return function instanceof Sum sum
        ? List.of(sumOrNull(sum, widened))
        : List.of(reduce(Kind.SUM_FLOATING, widened, type), count(widened));
  }

  private List<Expression> merge(AggregateFunction function, List<Expression> buffer) {
    Expression first = buffer.get(0);
    DataType type = first.dataType();
    if (function instanceof Count) {
      return List.of(reduce(Kind.SUM_WRAPPING, first, type));
    }
    if (function instanceof Min || function instanceof Max) {
      return List.of(reduce(function instanceof Min ? Kind.MINIMUM : Kind.MAXIMUM, first, type));
    }
    if (function instanceof Sum sum && !(type instanceof DecimalType)) {
      return List.of(sumOrNull(sum, first));
    }
    Kind kind = type instanceof DecimalType ? Kind.SUM_DECIMAL_TOTALS : Kind.SUM_FLOATING;
    Expression total = reduce(kind, first, type);
    if (function instanceof Average) {
      return List.of(total, reduce(Kind.SUM_WRAPPING, buffer.get(1), DataTypes.LongType));
    }
    Expression allEmpty = reduce(Kind.MINIMUM, buffer.get(1), DataTypes.BooleanType);
    return List.of(total, new Coalesce(Scala.seq(List.of(allEmpty, Literal.TrueLiteral()))));
  }

  private Expression sumOrNull(Sum sum, Expression value) {
    DataType type = sum.dataType();
    Kind integerKind = isMode(sum, EvalMode.ANSI()) ? Kind.SUM_EXACT : Kind.SUM_WRAPPING;
    Expression total =
        reduce(type instanceof LongType ? integerKind : Kind.SUM_FLOATING, value, type);
    return new If(isZero(count(value)), new Literal(null, type), total);
  }

  /** Counting nulls instead of values costs nothing in batches that have none. */
  private Expression count(Expression value) {
    Expression rows = reduce(new Reduction(Kind.COUNT_ROWS, 0, Type.INT64, 0), DataTypes.LongType);
    if (!value.nullable()) {
      return rows;
    }
    Expression nulls = reduce(Kind.COUNT_NULLS, value, DataTypes.LongType);
    return new Subtract(rows, nulls, new NumericEvalContext(EvalMode.LEGACY(), true));
  }

  private static Expression isZero(Expression count) {
    return new EqualTo(count, new Literal(0L, DataTypes.LongType));
  }

  private Expression reduce(Kind kind, Expression value, DataType type) {
    int column = Inputs.placeAmong(inputs, List.of(value))[0];
    int precision = type instanceof DecimalType decimal ? decimal.precision() : 0;
    return reduce(new Reduction(kind, column, Layout.typeOf(type), precision, inUnsafeRows), type);
  }

  private Expression reduce(Reduction reduction, DataType type) {
    if (!reductions.contains(reduction)) {
      reductions.add(reduction);
      results.add(Trees.newAttribute(reduction.kind().name().toLowerCase(Locale.ROOT), type));
    }
    return results.get(reductions.indexOf(reduction));
  }
}
