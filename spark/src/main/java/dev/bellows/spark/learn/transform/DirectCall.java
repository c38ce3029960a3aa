package dev.bellows.spark.learn.transform;

import dev.bellows.engine.task.TaskScope;
import dev.bellows.engine.term.ColumnFunction;
import dev.bellows.engine.term.Functions;
import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.ColumnBuilder;
import dev.bellows.kernel.column.Type;
import dev.bellows.learn.data.BadInputException;
import dev.bellows.spark.learn.call.NumberBytes;
import dev.bellows.spark.learn.input.FeatureColumns;
import dev.bellows.spark.learn.input.FeatureReader;
import java.util.List;
import java.util.function.IntConsumer;
import org.apache.spark.ml.feature.Instance;
import org.apache.spark.ml.linalg.Vector;
import org.apache.spark.ml.linalg.VectorUDT;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.jspecify.annotations.Nullable;
import scala.Function1;
import scala.Function2;
import scala.collection.immutable.ArraySeq;

/**
 * Calls one of MLlib's own functions with vectors and arrays that come straight from columns, past
 * Spark's rows and encoders.
 */
record DirectCall(Object function, List<DataType> operands, Type result) implements ColumnFunction {
  boolean takesOperands() {
    return operands.size() == (function instanceof Function2 ? 2 : 1)
        && operands.stream()
            .allMatch(
                type ->
                    type instanceof VectorUDT
                        || (type instanceof ArrayType array
                            && (array.elementType() instanceof FloatType
                                || array.elementType() instanceof DoubleType)));
  }

  @Override
  public Rows open(TaskScope scope) {
    return new Rows();
  }

  /** For one thread. */
  final class Rows implements Instance {
    final List<FeatureReader> readers =
        operands.stream()
            .map(type -> new FeatureReader(FeatureColumns.of(type, "features", Float.NaN)))
            .toList();
    private final ColumnBuilder results = new ColumnBuilder(result);

    @Override
    public Column apply(Column[] arguments, int rows, IntConsumer leave) {
      start(arguments, rows);
      for (int row = 0; row < rows; row++) {
        append(arguments, row, leave);
      }
      return results.view();
    }

    /** Gives the results, of which there are none yet. */
    ColumnBuilder start(Column[] arguments, int rows) {
      results.clear();
      for (int i = 0; i < arguments.length; i++) {
        readers.get(i).at(new Column[] {arguments[i]}, rows);
      }
      return results;
    }

    void append(Column[] arguments, int row, IntConsumer leave) {
      Object value = call(arguments, row);
      if (value instanceof Vector vector) {
        NumberBytes.append(vector, results);
      } else if (value instanceof double[] array) {
        NumberBytes.append(array, results);
      } else if (value instanceof float[] array) {
        NumberBytes.append(array, results);
      } else if (value instanceof Integer number) {
        results.appendWord(number);
      } else if (value instanceof Number number) {
        results.appendWord(Double.doubleToLongBits(number.doubleValue()));
      } else {
        results.appendNull();
        leave.accept(row);
      }
      Functions.checkSize(results);
    }

    /** Null where Spark must evaluate the row, and raise any error. */
    @SuppressWarnings("unchecked")
    private @Nullable Object call(Column[] arguments, int row) {
      try {
        Object first = argument(arguments, 0, row);
        return function instanceof Function2
            ? ((Function2<@Nullable Object, @Nullable Object, Object>) function)
                .apply(first, argument(arguments, 1, row))
            : ((Function1<@Nullable Object, Object>) function).apply(first);
      } catch (Exception | AssertionError raisedAgainBySpark) {
        return null;
      }
    }

    private @Nullable Object argument(Column[] arguments, int index, int row) {
      FeatureReader reader = readers.get(index);
      if (arguments[index].isNull(row)) {
        return null;
      } else if (reader.hasNulls(row)) {
        throw new BadInputException("An element is null.");
      } else if (operands.get(index) instanceof ArrayType array) {
        return array.elementType() instanceof FloatType
            ? new ArraySeq.ofFloat(reader.floats(row))
            : new ArraySeq.ofDouble(reader.vector(row).toArray());
      }
      return reader.vector(row);
    }
  }
}
