package dev.bellows.parquet.write;

import dev.bellows.kernel.column.Column;
import java.util.stream.IntStream;
import org.apache.parquet.io.ParquetEncodingException;

/**
 * A nested column's entries, as far down as they have been followed.
 *
 * @param slots each one's value in the part at hand; -1 if it has ended in a null or an empty array
 */
@SuppressWarnings("ArrayRecordComponent")
record Entries(int[] repetitions, int[] definitions, int[] slots, int count) {
  static Entries ofRows(int rows) {
    return new Entries(new int[rows], new int[rows], IntStream.range(0, rows).toArray(), rows);
  }

  /** Ends those whose value is null, and defines the others up to a level. */
  Entries through(Column values, int definition) {
    Entries next = new Entries(repetitions, new int[count], new int[count], count);
    for (int i = 0; i < count; i++) {
      boolean present = slots[i] >= 0 && !values.isNull(slots[i]);
      if (slots[i] >= 0 && !present && definitions[i] == definition) {
        throw new ParquetEncodingException("A column that cannot be null has a null");
      }
      next.slots[i] = present ? slots[i] : -1;
      next.definitions[i] = present ? definition : definitions[i];
    }
    return next;
  }

  /** An entry for each element. */
  Entries into(int[] starts, int repetition) {
    int total = 0;
    for (int i = 0; i < count; i++) {
      total += Math.max(1, sizeOf(i, starts));
    }
    Entries next = new Entries(new int[total], new int[total], new int[total], total);
    for (int i = 0, at = 0; i < count; i++) {
      int size = sizeOf(i, starts);
      for (int element = 0; element < Math.max(1, size); element++, at++) {
        next.repetitions[at] = element == 0 ? repetitions[i] : repetition;
        next.definitions[at] = size == 0 ? definitions[i] : definitions[i] + 1;
        next.slots[at] = size == 0 ? -1 : starts[slots[i]] + element;
      }
    }
    return next;
  }

  private int sizeOf(int entry, int[] starts) {
    return slots[entry] < 0 ? 0 : starts[slots[entry] + 1] - starts[slots[entry]];
  }
}
