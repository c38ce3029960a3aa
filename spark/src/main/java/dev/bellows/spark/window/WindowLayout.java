package dev.bellows.spark.window;

import dev.bellows.engine.window.Frame;
import dev.bellows.engine.window.FramedReduction;
import dev.bellows.engine.window.Offset;
import dev.bellows.engine.window.Ranking;
import dev.bellows.engine.window.WindowFunction;
import dev.bellows.kernel.device.Reduction;
import dev.bellows.spark.aggregate.AggregateBuffers;
import dev.bellows.spark.interop.Trees;
import dev.bellows.spark.operator.Inputs;
import dev.bellows.spark.operator.Keys;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Add;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.CumeDist;
import org.apache.spark.sql.catalyst.expressions.CurrentRow$;
import org.apache.spark.sql.catalyst.expressions.DateAdd;
import org.apache.spark.sql.catalyst.expressions.DenseRank;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.FrameLessOffsetWindowFunction;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NTile;
import org.apache.spark.sql.catalyst.expressions.NthValue;
import org.apache.spark.sql.catalyst.expressions.PercentRank;
import org.apache.spark.sql.catalyst.expressions.Rank;
import org.apache.spark.sql.catalyst.expressions.RowFrame$;
import org.apache.spark.sql.catalyst.expressions.RowNumber;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.SpecialFrameBoundary;
import org.apache.spark.sql.catalyst.expressions.SpecifiedWindowFrame;
import org.apache.spark.sql.catalyst.expressions.TimestampAddInterval;
import org.apache.spark.sql.catalyst.expressions.TimestampAddYMInterval;
import org.apache.spark.sql.catalyst.expressions.UnaryMinus;
import org.apache.spark.sql.catalyst.expressions.WindowExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.expressions.aggregate.First;
import org.apache.spark.sql.catalyst.expressions.aggregate.Last;
import org.apache.spark.sql.execution.window.WindowExec;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.IntegerType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;
import org.apache.spark.sql.types.YearMonthIntervalType;
import org.jspecify.annotations.Nullable;
import scala.Option;

/** Expresses Spark's window expressions through our functions. */
final class WindowLayout {
  /** What the functions read. It starts with the columns that it was given. */
  final List<Expression> columns;

  final List<WindowFunction> functions = new ArrayList<>();

  /** An attribute for each function's result. */
  final List<Attribute> results = new ArrayList<>();

  /** Each of the node's expressions, over the results. */
  final List<Expression> outputs = new ArrayList<>();

  private final WindowExec window;
  private @Nullable String obstacle;

  WindowLayout(WindowExec window, List<? extends Expression> firstColumns) {
    this.window = window;
    columns = new ArrayList<>(firstColumns);
    for (Expression output : Trees.expressions(window.windowExpression())) {
      outputs.add(
          Trees.replace(
              output, part -> part instanceof WindowExpression call ? translate(call) : null));
    }
  }

  Optional<String> obstacle() {
    return Optional.ofNullable(obstacle);
  }

  static Optional<Ranking.Kind> rankingOf(Expression function) {
    return Optional.ofNullable(
        Map.of(
                RowNumber.class, Ranking.Kind.ROW_NUMBER,
                Rank.class, Ranking.Kind.RANK,
                DenseRank.class, Ranking.Kind.DENSE_RANK,
                PercentRank.class, Ranking.Kind.PERCENT_RANK,
                CumeDist.class, Ranking.Kind.CUME_DIST,
                NTile.class, Ranking.Kind.NTILE)
            .get(function.getClass()));
  }

  private Expression translate(WindowExpression call) {
    Expression function = call.windowFunction();
    Optional<Ranking.Kind> ranking = rankingOf(function);
    if (!function.deterministic()) {
      return decline(call);
    } else if (ranking.isPresent()) {
      return add(
          new Ranking(ranking.get(), function instanceof NTile tile ? constant(tile.buckets()) : 0),
          call.dataType());
    } else if (function instanceof FrameLessOffsetWindowFunction shift) {
      return shifted(shift, call);
    }
    Frame frame = frameOf(call);
    if (function instanceof NthValue nth) {
      return picked(nth.input(), frame, constant(nth.offset()), nth.ignoreNulls());
    }
    return function instanceof AggregateExpression aggregate && aggregate.filter().isEmpty()
        ? aggregated(aggregate, frame, call)
        : decline(call);
  }

  /** Spark evaluates a default only where it is needed, so one that might fail is left to it. */
  private Expression shifted(FrameLessOffsetWindowFunction shift, WindowExpression call) {
    Expression fallback = shift.children().last();
    if (!(fallback instanceof Literal || fallback instanceof Attribute)) {
      return decline(call);
    }
    boolean isNull = fallback instanceof Literal literal && literal.value() == null;
    return add(
        new Offset(
            place(shift.input()),
            null,
            constant(shift.offset()),
            shift.ignoreNulls(),
            isNull ? Offset.NULL : place(fallback)),
        call.dataType());
  }

  private Expression aggregated(AggregateExpression aggregate, Frame frame, WindowExpression call) {
    AggregateFunction function = aggregate.aggregateFunction();
    if (function instanceof First first) {
      return picked(first.child(), frame, 1, first.ignoreNulls());
    } else if (function instanceof Last last) {
      return picked(last.child(), frame, -1, last.ignoreNulls());
    } else if (!AggregateBuffers.isReducible(function)) {
      return decline(call);
    }
    AggregateBuffers buffers = new AggregateBuffers(List.of(), false);
    Expression value = buffers.valueOf(aggregate);
    List<Expression> reduced = new ArrayList<>();
    for (Reduction one : buffers.reductions) {
      int column =
          one.kind() == Reduction.Kind.COUNT_ROWS ? 0 : place(buffers.inputs.get(one.column()));
      reduced.add(
          add(
              new FramedReduction(one.reading(column), frame),
              buffers.results.get(reduced.size()).dataType()));
    }
    return Trees.substitute(value, buffers.results, reduced);
  }

  private Expression picked(Expression value, Frame frame, int nth, boolean skipsNulls) {
    return add(new Offset(place(value), frame, nth, skipsNulls, Offset.NULL), value.dataType());
  }

  private Frame frameOf(WindowExpression call) {
    SpecifiedWindowFrame frame = (SpecifiedWindowFrame) call.windowSpec().frameSpecification();
    boolean inRows = frame.frameType().equals(RowFrame$.MODULE$);
    return new Frame(edgeOf(frame.lower(), inRows, call), edgeOf(frame.upper(), inRows, call));
  }

  private Frame.@Nullable Edge edgeOf(Expression bound, boolean inRows, WindowExpression call) {
    if (bound.equals(CurrentRow$.MODULE$)) {
      return inRows ? new Frame.Rows(0) : new Frame.Peers();
    } else if (bound instanceof SpecialFrameBoundary) {
      return null;
    } else if (inRows) {
      // Spark's own arithmetic on row numbers wraps around.
      if (Math.abs((long) constant(bound)) > Integer.MAX_VALUE / 2) {
        decline(call);
      }
      return new Frame.Rows(constant(bound));
    }
    SortOrder order = window.orderSpec().head();
    Expression limit = moved(order.child(), order.isAscending() ? bound : new UnaryMinus(bound));
    return new Frame.Range(
        Keys.sortKeys(window.orderSpec(), columns).get(0),
        place(limit == null ? decline(call) : limit));
  }

  private @Nullable Expression moved(Expression key, Expression offset) {
    DataType type = key.dataType();
    DataType step = offset.dataType();
    if (type instanceof DateType && step instanceof IntegerType) {
      return new DateAdd(key, offset);
    } else if (type instanceof TimestampType || type instanceof TimestampNTZType) {
      Option<String> zone = Option.apply(window.conf().sessionLocalTimeZone());
      return step instanceof YearMonthIntervalType
          ? new TimestampAddYMInterval(key, offset, zone)
          : new TimestampAddInterval(key, offset, zone);
    }
    return type.equals(step) && !(type instanceof DecimalType) ? new Add(key, offset) : null;
  }

  private Expression add(WindowFunction function, DataType type) {
    if (!functions.contains(function)) {
      functions.add(function);
      results.add(Trees.newAttribute("window", type));
    }
    return results.get(functions.indexOf(function));
  }

  private int place(Expression column) {
    return Inputs.placeAmong(columns, List.of(column))[0];
  }

  private static int constant(Expression foldable) {
    return ((Number) foldable.eval(InternalRow.empty())).intValue();
  }

  private Expression decline(WindowExpression call) {
    obstacle = "the window expression " + call.sql() + " is not ours";
    return new Literal(null, call.dataType());
  }
}
