package dev.bellows.spark.aggregate;

import dev.bellows.bridge.Release;
import dev.bellows.engine.aggregate.Collected;
import dev.bellows.engine.aggregate.Comoments;
import dev.bellows.engine.aggregate.Digests;
import dev.bellows.engine.aggregate.HostAggregate;
import dev.bellows.engine.aggregate.Moments;
import dev.bellows.engine.aggregate.Percentiles;
import dev.bellows.engine.aggregate.Picked;
import dev.bellows.engine.aggregate.Registers;
import dev.bellows.engine.aggregate.SetOrder;
import dev.bellows.spark.expression.BufferRows;
import dev.bellows.spark.interop.Scala;
import dev.bellows.spark.interop.Trees;
import dev.bellows.spark.operator.Inputs;
import dev.bellows.spark.operator.Keys;
import dev.bellows.spark.row.Layout;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.GetArrayItem;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.XxHash64;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.expressions.aggregate.ApproximatePercentile;
import org.apache.spark.sql.catalyst.expressions.aggregate.CentralMomentAgg;
import org.apache.spark.sql.catalyst.expressions.aggregate.Collect;
import org.apache.spark.sql.catalyst.expressions.aggregate.CollectList;
import org.apache.spark.sql.catalyst.expressions.aggregate.CollectSet;
import org.apache.spark.sql.catalyst.expressions.aggregate.Corr;
import org.apache.spark.sql.catalyst.expressions.aggregate.CovPopulation;
import org.apache.spark.sql.catalyst.expressions.aggregate.CovSample;
import org.apache.spark.sql.catalyst.expressions.aggregate.First;
import org.apache.spark.sql.catalyst.expressions.aggregate.HyperLogLogPlusPlus;
import org.apache.spark.sql.catalyst.expressions.aggregate.Last;
import org.apache.spark.sql.catalyst.expressions.aggregate.Max;
import org.apache.spark.sql.catalyst.expressions.aggregate.MaxBy;
import org.apache.spark.sql.catalyst.expressions.aggregate.Min;
import org.apache.spark.sql.catalyst.expressions.aggregate.MinBy;
import org.apache.spark.sql.catalyst.expressions.aggregate.Percentile;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FractionalType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.StringType;
import org.jspecify.annotations.Nullable;
import scala.Option;

/**
 * An aggregation's functions that our reductions cannot stand for. Their buffers are Spark's
 * exactly.
 */
final class HostedFunctions {
  final List<HostAggregate> functions = new ArrayList<>();

  /** An attribute for each column that they give. */
  final List<Attribute> results = new ArrayList<>();

  private final List<Expression> inputs;

  /** It adds what the functions read to the aggregation's inputs. */
  HostedFunctions(List<Expression> inputs) {
    this.inputs = inputs;
  }

  /** Whether each input row goes through Spark's code. */
  static boolean updatesThroughSpark(AggregateExpression aggregate) {
    if (SparkAggregate.merges(aggregate)
        || AggregateBuffers.isReducible(aggregate.aggregateFunction())) {
      return false;
    }
    HostedFunctions trial = new HostedFunctions(new ArrayList<>());
    trial.add(aggregate);
    return trial.functions.get(0) instanceof SparkAggregate;
  }

  /** Returns the function's value, or else its buffer, over {@link #results}. */
  List<Expression> add(AggregateExpression aggregate) {
    AggregateFunction function = aggregate.aggregateFunction();
    boolean updatesBuffer =
        !SparkAggregate.merges(aggregate) && !SparkAggregate.givesValue(aggregate);
    List<Expression> ours = null;
    if (aggregate
        .children()
        .forall(
            part ->
                part.equals(function)
                    ? part.children().forall(Expression::deterministic)
                    : part.deterministic())) {
      ours =
          function instanceof Collect<?>
              ? collected(aggregate)
              : function instanceof Percentile percentile
                  ? percentiles(aggregate, percentile)
                  : picked(aggregate);
      ours = ours == null && updatesBuffer ? accumulated(aggregate) : ours;
    }
    if (ours != null) {
      return ours;
    }
    List<Attribute> read = SparkAggregate.inputsOf(aggregate);
    SparkAggregate spark = new SparkAggregate(aggregate, read, Inputs.placeAmong(inputs, read));
    return add(
        spark,
        SparkAggregate.givesValue(aggregate)
            ? List.of(aggregate.dataType())
            : spark.bufferDataTypes());
  }

  /** Spark merges the buffers of these. */
  private @Nullable List<Expression> accumulated(AggregateExpression aggregate) {
    AggregateFunction function = aggregate.aggregateFunction();
    SparkAggregate spark = new SparkAggregate(aggregate, List.of(), new int[0]);
    List<DataType> types = spark.bufferDataTypes();
    if (function instanceof ApproximatePercentile percentile) {
      long accuracy =
          ((Number) percentile.accuracyExpression().eval(InternalRow.empty())).longValue();
      Expression value = argument(aggregate, 0);
      Expression number =
          value.dataType() instanceof DecimalType
              ? new Cast(value, DataTypes.DoubleType, Option.empty())
              : value;
      return add(new Digests(place(number), 1.0 / accuracy, spark), types);
    } else if (function instanceof CentralMomentAgg) {
      return add(new Moments(place(argument(aggregate, 0)), spark), types);
    } else if (function instanceof Corr
        || function instanceof CovSample
        || function instanceof CovPopulation) {
      return add(
          new Comoments(place(argument(aggregate, 0)), place(argument(aggregate, 1)), spark),
          types);
    } else if (function instanceof HyperLogLogPlusPlus sketch
        && Layout.canCompare(sketch.child().dataType())) {
      Expression value = argument(aggregate, 0);
      Expression hash = where(new IsNotNull(value), new XxHash64(Scala.seq(List.of(value))));
      return add(new Registers(place(hash), Registers.bitsFor(types.size()), spark), types);
    }
    return null;
  }

  private @Nullable List<Expression> picked(AggregateExpression aggregate) {
    AggregateFunction function = aggregate.aggregateFunction();
    boolean merges = SparkAggregate.merges(aggregate);
    List<Expression> read =
        merges ? Scala.list(function.inputAggBufferAttributes()) : Trees.children(function);
    if (function instanceof First || function instanceof Last) {
      boolean skipsNulls =
          function instanceof First first ? first.ignoreNulls() : ((Last) function).ignoreNulls();
      Expression value = merges ? read.get(0) : argument(aggregate, 0);
      Expression counts =
          merges
              ? read.get(1)
              : skipsNulls
                  ? new IsNotNull(value)
                  : AggregateBuffers.filtered(aggregate, Literal.TrueLiteral());
      List<Expression> kept =
          pick(
              function instanceof First ? Picked.Kind.FIRST : Picked.Kind.LAST,
              where(counts, Literal.TrueLiteral()),
              List.of(value));
      return SparkAggregate.givesValue(aggregate)
          ? kept.subList(1, 2)
          : List.of(kept.get(1), new IsNotNull(kept.get(0)));
    }
    boolean least = function instanceof Min || function instanceof MinBy;
    if (!(least || function instanceof Max || function instanceof MaxBy)
        || !Layout.canEquate(read.get(read.size() - 1).dataType())) {
      return null;
    }
    List<Expression> carried =
        read.stream()
            .map(value -> merges ? value : AggregateBuffers.filtered(aggregate, value))
            .toList();
    List<Expression> kept =
        pick(
            least ? Picked.Kind.LEAST : Picked.Kind.GREATEST,
            Keys.sortable(carried.get(carried.size() - 1)),
            carried);
    return kept.subList(1, SparkAggregate.givesValue(aggregate) ? 2 : kept.size());
  }

  private List<Expression> pick(Picked.Kind kind, Expression key, List<Expression> carried) {
    List<Expression> columns = Stream.concat(Stream.of(key), carried.stream()).toList();
    List<DataType> types = Layout.dataTypes(columns);
    return add(new Picked(kind, Inputs.placeAmong(inputs, columns), Layout.typesOf(types)), types);
  }

  /** The buffer is a row of one array. Spark makes a final set whose order we cannot tell. */
  private @Nullable List<Expression> collected(AggregateExpression aggregate) {
    AggregateFunction function = aggregate.aggregateFunction();
    DataType element = function.children().head().dataType();
    boolean keepsRepeats = function instanceof CollectList;
    boolean givesValue = SparkAggregate.givesValue(aggregate);
    SetOrder order = keepsRepeats ? null : setOrderOf(element);
    boolean known =
        keepsRepeats
            ? Layout.canNest(element)
            : function instanceof CollectSet
                && (order != null || (element instanceof DecimalType && !givesValue));
    if (!known || Release.isNovel(function)) {
      return null;
    }
    DataType array = DataTypes.createArrayType(element, false);
    boolean merges = SparkAggregate.merges(aggregate);
    Expression input =
        merges
            ? BufferRows.unwrap(function.inputAggBufferAttributes().head(), array)
            : argument(aggregate, 0);
    List<Expression> values =
        add(
            new Collected(
                place(input), Layout.of(element), keepsRepeats, order, merges, givesValue),
            List.of(array));
    return givesValue ? values : List.of(BufferRows.wrap(values.get(0)));
  }

  private static @Nullable SetOrder setOrderOf(DataType member) {
    if (!Layout.canCompare(member)
        || member instanceof FractionalType
        || member instanceof BinaryType) {
      return null;
    }
    return member instanceof StringType
        ? SetOrder.STRINGS
        : member instanceof BooleanType ? SetOrder.BOOLEANS : SetOrder.INTEGERS;
  }

  private @Nullable List<Expression> percentiles(
      AggregateExpression aggregate, Percentile function) {
    DataType type = function.child().dataType();
    Object fractions = function.percentageExpression().eval(InternalRow.empty());
    List<Double> list =
        fractions instanceof ArrayData array
            ? DoubleStream.of(array.toDoubleArray()).boxed().toList()
            : List.of((Double) fractions);
    boolean unweighted =
        function.frequencyExpression() instanceof Literal weight
            && Long.valueOf(1).equals(weight.value());
    if (!(type instanceof IntegralType || type instanceof DoubleType)
        || function.reverse()
        || !unweighted
        || list.isEmpty()) {
      return null;
    }
    boolean merges = SparkAggregate.merges(aggregate);
    int column =
        place(merges ? function.inputAggBufferAttributes().head() : argument(aggregate, 0));
    if (!SparkAggregate.givesValue(aggregate)) {
      return add(
          new Percentiles(column, Layout.of(type), merges, List.of(), false),
          List.of(DataTypes.BinaryType));
    }
    List<Expression> values =
        add(
            new Percentiles(column, Layout.of(type), merges, list, stepsFromLower()),
            List.of(DataTypes.createArrayType(DataTypes.DoubleType, false)));
    return fractions instanceof ArrayData
        ? values
        : List.of(new GetArrayItem(values.get(0), new Literal(0, DataTypes.IntegerType), false));
  }

  /** Spark's releases interpolate in two ways, which round differently. Only one overflows here. */
  private static boolean stepsFromLower() {
    Percentile median =
        new Percentile(
            new BoundReference(0, DataTypes.DoubleType, false),
            new Literal(0.5, DataTypes.DoubleType));
    var values = median.createAggregationBuffer();
    for (double value : new double[] {-Double.MAX_VALUE, Double.MAX_VALUE}) {
      median.update(values, new GenericInternalRow(new Object[] {value}));
    }
    return Double.isInfinite((Double) median.eval(values));
  }

  private List<Expression> add(HostAggregate function, List<DataType> types) {
    List<Attribute> own = types.stream().map(type -> Trees.newAttribute("hosted", type)).toList();
    functions.add(function);
    results.addAll(own);
    return List.copyOf(own);
  }

  private int place(Expression column) {
    return Inputs.placeAmong(inputs, List.of(column))[0];
  }

  private static Expression argument(AggregateExpression aggregate, int index) {
    return AggregateBuffers.filtered(
        aggregate, aggregate.aggregateFunction().children().apply(index));
  }

  private static Expression where(Expression condition, Expression value) {
    return new If(condition, value, new Literal(null, value.dataType()));
  }
}
