package dev.bellows.parquet.write;

import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.ColumnBuffer;
import dev.bellows.kernel.nested.Lists;
import java.util.stream.IntStream;
import org.apache.parquet.io.ParquetEncodingException;

/**
 * A nested column's entries, as far down as they have been followed.
 *
 * @param slots each one's value in the part at hand; -1 if it has ended in a null or an empty array
 */
@SuppressWarnings("ArrayRecordComponent")
record Entries(int[] repetitions, int[] definitions, int[] slots, int count) {
  private static final int[] ZEROS = new int[Batch.MAX_ROWS];
  private static final int[] IN_ORDER = IntStream.range(0, Batch.MAX_ROWS).toArray();

  /** Reusable arrays. Entries that were made in them are valid until the next are. */
  static final class Room {
    private final ColumnBuffer repetitions = new ColumnBuffer();
    private final ColumnBuffer definitions = new ColumnBuffer();
    private final ColumnBuffer slots = new ColumnBuffer();
  }

  static Entries ofRows(int rows) {
    return new Entries(ZEROS, ZEROS, IN_ORDER, rows);
  }

  /** Ends those whose value is null, and defines the others up to a level. */
  Entries through(Column values, int definition, Room room) {
    int[] present = values.nulls == null ? slots : withoutNulls(values.nulls, definition, room);
    int[] levels = room.definitions.positions(count);
    for (int i = 0; i < count; i++) {
      int ended = present[i] >> 31;
      levels[i] = (definitions[i] & ended) | (definition & ~ended);
    }
    return new Entries(repetitions, levels, present, count);
  }

  private int[] withoutNulls(boolean[] nulls, int definition, Room room) {
    int[] present = room.slots.positions(count);
    for (int i = 0; i < count; i++) {
      present[i] = slots[i] < 0 ? -1 : slots[i] | (nulls[slots[i]] ? -1 : 0);
      if (definitions[i] == definition && present[i] != slots[i]) {
        throw new ParquetEncodingException("A column that cannot be null has a null");
      }
    }
    return present;
  }

  /** An entry for each element. */
  Entries into(Lists lists, int repetition, Room room) {
    int most = count + lists.elementCount();
    int[] starts = lists.starts();
    int[] repeated = room.repetitions.positions(most);
    int[] defined = room.definitions.positions(most);
    int[] elements = room.slots.positions(most);
    int at = 0;
    for (int i = 0; i < count; i++) {
      int first = slots[i] < 0 ? 0 : starts[slots[i]];
      int size = slots[i] < 0 ? 0 : starts[slots[i] + 1] - first;
      repeated[at] = repetitions[i];
      defined[at] = definitions[i] + Math.min(size, 1);
      elements[at++] = first | (size - 1) >> 31;
      for (int element = 1; element < size; element++, at++) {
        repeated[at] = repetition;
        defined[at] = definitions[i] + 1;
        elements[at] = first + element;
      }
    }
    return new Entries(repeated, defined, elements, at);
  }
}
