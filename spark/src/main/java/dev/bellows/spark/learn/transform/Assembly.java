package dev.bellows.spark.learn.transform;

import dev.bellows.engine.task.TaskScope;
import dev.bellows.engine.term.ColumnFunction;
import dev.bellows.engine.term.Functions;
import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.ColumnBuilder;
import dev.bellows.kernel.column.Type;
import dev.bellows.spark.learn.call.NumberBytes;
import dev.bellows.spark.learn.input.FeatureColumns;
import dev.bellows.spark.learn.input.FeatureReader;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntConsumer;
import org.apache.spark.ml.feature.Instance;
import org.apache.spark.ml.linalg.SparseVector;
import org.apache.spark.ml.linalg.Vector;
import org.apache.spark.ml.linalg.VectorUDT;
import org.apache.spark.ml.linalg.Vectors$;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/**
 * {@code VectorAssembler} over columns of doubles and vectors. It leaves Spark the rows that are
 * errors, and those with a null vector.
 */
record Assembly(List<DataType> types, boolean keepsInvalid) implements ColumnFunction {
  @Override
  public Instance open(TaskScope scope) {
    return new Rows();
  }

  private final class Rows implements Instance {
    private final ColumnBuilder results = new ColumnBuilder(Type.BYTES);
    private final @Nullable FeatureReader[] readers = new FeatureReader[types.size()];

    // The row's values that are not zero.
    private int[] indexes = new int[types.size()];
    private double[] values = new double[types.size()];
    private int count;
    private int size;

    Rows() {
      for (int i = 0; i < readers.length; i++) {
        readers[i] =
            types.get(i) instanceof VectorUDT
                ? new FeatureReader(FeatureColumns.of(types.get(i), "features", Float.NaN))
                : null;
      }
    }

    @Override
    public Column apply(Column[] arguments, int rows, IntConsumer leave) {
      results.clear();
      for (int i = 0; i < readers.length; i++) {
        if (readers[i] != null) {
          readers[i].at(new Column[] {arguments[i]}, rows);
        }
      }
      for (int row = 0; row < rows; row++) {
        if (gather(arguments, row)) {
          append();
        } else {
          results.appendNull();
          leave.accept(row);
        }
        Functions.checkSize(results);
      }
      return results.view();
    }

    private boolean gather(Column[] arguments, int row) {
      count = 0;
      size = 0;
      for (int i = 0; i < arguments.length; i++) {
        FeatureReader reader = readers[i];
        if (reader == null) {
          double value =
              arguments[i].isNull(row)
                  ? Double.NaN
                  : Double.longBitsToDouble(arguments[i].values[row]);
          if (Double.isNaN(value) && !keepsInvalid) {
            return false;
          }
          add(size++, value);
        } else if (!gather(reader, row)) {
          return false;
        }
      }
      return size >= 0;
    }

    private boolean gather(FeatureReader reader, int row) {
      if (reader.hasNulls(row)) {
        return false;
      }
      try {
        Vector vector = reader.vector(row);
        double[] listed =
            vector instanceof SparseVector sparse ? sparse.values() : vector.toArray();
        for (int i = 0; i < listed.length; i++) {
          add(size + (vector instanceof SparseVector sparse ? sparse.indices()[i] : i), listed[i]);
        }
        size += vector.size();
        return size >= 0;
      } catch (IllegalArgumentException malformed) {
        return false;
      }
    }

    private void add(int index, double value) {
      if (count == values.length) {
        indexes = Arrays.copyOf(indexes, 2 * count);
        values = Arrays.copyOf(values, 2 * count);
      }
      indexes[count] = index;
      values[count] = value;
      count += value == 0 ? 0 : 1;
    }

    /** In whichever form MLlib reckons the smaller. */
    private void append() {
      if (Vectors$.MODULE$.getSparseSize(count) < Vectors$.MODULE$.getDenseSize(size)) {
        NumberBytes.appendSparse(size, indexes, values, count, results);
        return;
      }
      double[] dense = count == size ? values : new double[size];
      for (int i = 0; count < size && i < count; i++) {
        dense[indexes[i]] = values[i];
      }
      NumberBytes.appendDense(dense, size, results);
    }
  }
}
