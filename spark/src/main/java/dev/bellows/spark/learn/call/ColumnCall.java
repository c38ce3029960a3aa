package dev.bellows.spark.learn.call;

import dev.bellows.bridge.BellowsCall;
import dev.bellows.bridge.CallLogic;
import dev.bellows.engine.term.ColumnFunction;
import dev.bellows.engine.term.Functions;
import dev.bellows.kernel.column.Column;
import dev.bellows.learn.data.BadInputException;
import dev.bellows.spark.interop.Scala;
import dev.bellows.spark.row.Layout;
import java.util.List;
import java.util.function.Function;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.classic.ExpressionUtils;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.Seq;

/**
 * A function that is written for columns. Where Spark runs the plan, it is given one row at a time.
 */
public interface ColumnCall extends CallLogic {
  /** For one thread. A result is valid until the next call. */
  interface Instance {
    /** Throws {@link BadInputException} if any row is wrong. */
    Column apply(Column[] arguments, int rows);
  }

  /** With {@code batched}, there are rows enough that a device may pay. */
  Instance start(boolean batched);

  default org.apache.spark.sql.Column of(
      Dataset<?> input, List<org.apache.spark.sql.Column> arguments) {
    var session = (org.apache.spark.sql.classic.SparkSession) input.sparkSession();
    return ExpressionUtils.column(
        new BellowsCall(this, Scala.seq(arguments.stream().map(session::expression).toList())));
  }

  /**
   * A batch with a wrong row is left to Spark, which raises the error only if it reaches that row.
   */
  default ColumnFunction forColumns() {
    ColumnFunction leaving = Functions.none(Layout.typeOf(dataType()));
    return scope -> {
      Instance instance = start(true);
      return (arguments, rows, leave) -> {
        try {
          return instance.apply(arguments, rows);
        } catch (BadInputException e) {
          return leaving.open(scope).apply(arguments, rows, leave);
        }
      };
    };
  }

  @Override
  default Function<Object[], @Nullable Object> forRows(Seq<DataType> types) {
    return new RowCall(this, Scala.list(types));
  }
}
