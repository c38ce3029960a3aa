package dev.bellows.engine.shuffle;

import dev.bellows.engine.block.BlockDecoder;
import dev.bellows.engine.block.Blocks;
import dev.bellows.engine.sort.RowOrder;
import dev.bellows.engine.sort.TableSorter;
import dev.bellows.engine.task.Operator;
import dev.bellows.engine.task.Operators;
import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.column.BatchBuilder;
import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.Slices;
import dev.bellows.kernel.column.Type;
import dev.bellows.kernel.device.SortKey;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;

/**
 * An even sample of one input partition's keys, from which range bounds are chosen.
 *
 * @param rows how many rows the sample stands for
 */
public record RangeSample(long rows, List<byte[]> blocks) {
  private static final int MAX_STRING_BYTES = 1 << 12;

  public List<byte[]> toBytes() {
    List<byte[]> parts = new ArrayList<>(blocks);
    parts.add(ByteBuffer.allocate(Long.BYTES).putLong(rows).array());
    return parts;
  }

  public static RangeSample fromBytes(List<byte[]> parts) {
    int last = parts.size() - 1;
    return new RangeSample(ByteBuffer.wrap(parts.get(last)).getLong(), parts.subList(0, last));
  }

  /** Keeps each row with the same chance, which is halved whenever the sample has grown large. */
  public static RangeSample draw(Operator keys, List<Type> types, int size, long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    BatchBuilder sample = new BatchBuilder(types);
    long rows = 0;
    long stride = 1;
    long next = 0;
    for (Batch batch = keys.next(); batch != null; batch = keys.next()) {
      for (; next < rows + batch.rows; next += 1 + random.nextLong(2 * stride - 1)) {
        appendShortened(batch.columns, (int) (next - rows), sample);
        if (sample.rows() >= 2L * size) {
          sample = everyOther(sample.view(), types);
          stride *= 2;
        }
      }
      rows += batch.rows;
    }
    return new RangeSample(rows, Blocks.encodeAll(Operators.of(sample.view())));
  }

  /** Any values make valid bounds, so a long string's start will do. */
  private static void appendShortened(Column[] keys, int row, BatchBuilder sample) {
    for (int i = 0; i < keys.length; i++) {
      if (keys[i].type == Type.BYTES && !keys[i].isNull(row)) {
        long slice = keys[i].slice(row);
        int length = Math.min(Slices.length(slice), MAX_STRING_BYTES);
        sample.column(i).appendBytes(keys[i].bytes, Slices.start(slice), length);
      } else {
        sample.column(i).appendRow(keys[i], row);
      }
    }
    sample.endRows(1);
  }

  private static BatchBuilder everyOther(Batch sample, List<Type> types) {
    BatchBuilder half = new BatchBuilder(types);
    for (int row = 0; row < sample.rows; row += 2) {
      half.appendRow(sample.columns, row);
    }
    return half;
  }

  /** Distinct, ordered upper bounds for all but the last of at most {@code partitions}. */
  public static Batch bounds(
      List<RangeSample> samples, List<Type> types, List<SortKey> keys, int partitions) {
    BatchBuilder all = new BatchBuilder(types);
    List<Double> weights = new ArrayList<>();
    BlockDecoder decoder = new BlockDecoder(types);
    long total = 0;
    for (RangeSample sample : samples) {
      sample.blocks.forEach(block -> all.append(decoder.decode(block)));
      int drawn = all.rows() - weights.size();
      weights.addAll(Collections.nCopies(drawn, (double) sample.rows / drawn));
      total += sample.rows;
    }
    Batch table = all.view();
    RowOrder order = new RowOrder(keys);
    BatchBuilder bounds = new BatchBuilder(types);
    double step = (double) total / Math.min(partitions, table.rows);
    double passed = 0;
    int last = -1;
    for (int row : TableSorter.sort(table, keys, () -> {})) {
      passed += weights.get(row);
      if (bounds.rows() + 1 < Math.min(partitions, table.rows)
          && passed >= step * (bounds.rows() + 1)
          && (last < 0 || order.compare(table.columns, row, table.columns, last) > 0)) {
        bounds.appendRow(table.columns, row);
        last = row;
      }
    }
    return bounds.view();
  }
}
