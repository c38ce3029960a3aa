package dev.bellows.engine.task;

import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.column.BatchBuffer;
import dev.bellows.kernel.column.BatchBuilder;
import dev.bellows.kernel.column.Type;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Small operators that others are assembled from. */
public final class Operators {
  private Operators() {}

  /** Hands on a table of any size in batches. */
  public static Operator of(Batch table) {
    BatchBuffer buffer = new BatchBuffer();
    return new Operator() {
      private int from;

      @Override
      public @Nullable Batch next() {
        int rows = Math.min(Batch.MAX_ROWS, table.rows - from);
        from += rows;
        return rows == 0 ? null : buffer.range(table, from - rows, rows);
      }
    };
  }

  /** Hands on the first {@code count} rows that {@code order} names. */
  public static Operator of(Batch table, int[] order, int count) {
    BatchBuffer buffer = new BatchBuffer();
    int[] positions = new int[Math.min(count, Batch.MAX_ROWS)];
    return new Operator() {
      private int from;

      @Override
      public @Nullable Batch next() {
        int rows = Math.min(positions.length, count - from);
        System.arraycopy(order, from, positions, 0, rows);
        from += rows;
        return rows == 0 ? null : buffer.gather(table, positions, rows);
      }
    };
  }

  public static BatchBuilder collect(Operator input, List<Type> types) {
    return collect(input, new BatchBuilder(types));
  }

  public static BatchBuilder collect(Operator input, BatchBuilder rows) {
    for (Batch batch = input.next(); batch != null; batch = input.next()) {
      rows.append(batch);
    }
    return rows;
  }

  public static Operator map(Operator input, UnaryOperator<Batch> change) {
    return () -> {
      Batch batch = input.next();
      return batch == null ? null : change.apply(batch);
    };
  }

  public static Operator counted(Operator input, LongConsumer countRows) {
    return map(
        input,
        batch -> {
          countRows.accept(batch.rows);
          return batch;
        });
  }

  public static Operator select(Operator input, int[] ordinals) {
    return map(input, batch -> batch.select(ordinals));
  }

  /** Opens each part when the one before it has ended, until there is none. */
  public static Operator concatenate(Supplier<@Nullable Operator> parts) {
    return new Operator() {
      private @Nullable Operator current = EMPTY;

      @Override
      public @Nullable Batch next() {
        while (current != null) {
          Batch batch = current.next();
          if (batch != null) {
            return batch;
          }
          current = EMPTY;
          current = parts.get();
        }
        return null;
      }
    };
  }

  public static Operator inTurn(List<Supplier<Operator>> parts) {
    Deque<Supplier<Operator>> left = new ArrayDeque<>(parts);
    return concatenate(() -> left.isEmpty() ? null : left.remove().get());
  }

  /** Does no work until the first batch is wanted. */
  public static Operator lazy(Supplier<Operator> open) {
    return inTurn(List.of(open));
  }

  public static Operator atEnd(Operator input, Runnable action) {
    return () -> {
      Batch batch = input.next();
      if (batch == null) {
        action.run();
      }
      return batch;
    };
  }

  /** Keeps the rows from {@code offset} up to {@code end}, and reads no further. */
  public static Operator limit(Operator input, long offset, long end) {
    BatchBuffer buffer = new BatchBuffer();
    return new Operator() {
      private long seen;

      @Override
      public @Nullable Batch next() {
        while (seen < end) {
          Batch batch = input.next();
          if (batch == null) {
            return null;
          }
          long from = Math.max(0, offset - seen);
          long to = Math.min(batch.rows, end - seen);
          seen += batch.rows;
          if (from < to) {
            return buffer.range(batch, (int) from, (int) (to - from));
          }
        }
        return null;
      }
    };
  }

  /** The ordinals from 0 up to {@code count}. */
  public static int[] firstOrdinals(int count) {
    int[] ordinals = new int[count];
    for (int i = 0; i < count; i++) {
      ordinals[i] = i;
    }
    return ordinals;
  }

  /** Reads all of its input, and gives nothing. */
  public static Operator discard(Operator input) {
    return concatenate(() -> input.next() == null ? null : Operator.EMPTY);
  }
}
