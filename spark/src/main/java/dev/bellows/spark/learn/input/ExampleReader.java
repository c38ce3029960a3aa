package dev.bellows.spark.learn.input;

import dev.bellows.engine.task.Operator;
import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.column.Column;
import dev.bellows.learn.data.BadInputException;
import dev.bellows.learn.data.Draws;
import dev.bellows.learn.data.Examples;
import dev.bellows.learn.data.Features;
import dev.bellows.learn.data.Targets;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Checks a partition's rows, and turns them into blocks. */
final class ExampleReader {
  /** Keeps a block's arrays in the cache, and below the size that the collector never moves. */
  private static final int BLOCK_VALUES = 60_000;

  private final ExampleColumns source;
  private final Operator input;
  private final FeatureReader features;
  private Batch batch = new Batch(new Column[0], 0);
  private int next;
  private int width = -1;
  private int outputs = -1;

  ExampleReader(ExampleColumns source, Operator input) {
    this.source = source;
    this.input = input;
    features = new FeatureReader(source.features());
  }

  @Nullable Examples next() {
    if (next == batch.rows && !nextBatch()) {
      return null;
    }
    int first = next;
    for (long values = 0; next < batch.rows && values < BLOCK_VALUES; next++) {
      values += features.listed(next);
    }
    Features read = features.read(first, next, width);
    return new Examples(read, targets(read, first, next));
  }

  private boolean nextBatch() {
    Batch following = input.next();
    if (following == null) {
      return false;
    }
    batch = following;
    next = 0;
    requirePresent(
        source.features().nullsOf(batch.columns), batch.rows, source.features().names().get(0));
    features.at(batch.columns, batch.rows);
    width = width < 0 ? features.width(0) : width;
    return true;
  }

  static void requirePresent(boolean @Nullable [] nulls, int rows, String name) {
    if (nulls != null && IntStream.range(0, rows).anyMatch(row -> nulls[row])) {
      throw new BadInputException(
          "The column '" + name + "' must not be null, and it is in a row.");
    }
  }

  private Targets targets(Features read, int first, int end) {
    int column = source.features().names().size();
    float[] labels = source.labels().read(batch.columns[column++], first, end, source.label());
    float[] weights =
        source.weight().isEmpty()
            ? new float[0]
            : Bounds.NOT_NEGATIVE.read(batch.columns[column++], first, end, source.weight());
    float[] margins = {};
    Margins marginSource = source.margins();
    if (marginSource != null) {
      FeatureReader reader = marginSource.open(batch.columns[column++], batch.rows);
      outputs = outputs < 0 ? Math.max(1, reader.width(0)) : outputs;
      margins = marginSource.read(reader, first, end, outputs);
    }
    long[] groups = {};
    if (!source.group().isEmpty()) {
      requirePresent(batch.columns[column].nulls, batch.rows, source.group());
      groups = Arrays.copyOfRange(batch.columns[column].values, first, end);
    }
    Targets targets = new Targets(new long[end - first], labels, weights, margins, groups);
    for (int row = 0; row < labels.length; row++) {
      targets.keys()[row] = keyOf(read, targets, row);
    }
    return targets;
  }

  private long keyOf(Features read, Targets targets, int row) {
    long key =
        Draws.of(
            read.hash(row),
            (long) Float.floatToRawIntBits(targets.labels()[row]) << 32
                | Float.floatToRawIntBits(targets.weight(row)));
    for (int output = 0; output < outputs; output++) {
      key = Draws.of(key, Float.floatToRawIntBits(targets.margins()[row * outputs + output]));
    }
    return targets.groups().length == 0 ? key : Draws.of(key, targets.groups()[row]);
  }
}
