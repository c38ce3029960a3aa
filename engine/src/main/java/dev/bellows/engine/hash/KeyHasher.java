package dev.bellows.engine.hash;

import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.ColumnBuffer;
import dev.bellows.kernel.column.Type;
import dev.bellows.kernel.function.KeyHashes;
import java.util.Arrays;

/** Hashes keys to 64 bits, alike with or without a dictionary, and at either decimal width. */
public final class KeyHasher {
  private final ColumnBuffer buffer = new ColumnBuffer();

  /** The upper bits are the best. Valid until the next call. */
  public long[] hash(Batch keys) {
    long[] hashes = zeros(keys.rows);
    for (Column column : keys.columns) {
      if (column.type == Type.BYTES) {
        addBytes(column, keys.rows, hashes);
      } else {
        addWords(column.values, keys.rows, hashes);
      }
      if (column.high != null) {
        addHighWords(column, keys.rows, hashes);
      }
      if (column.nulls != null) {
        addNulls(column.nulls, keys.rows, hashes);
      }
    }
    return hashes;
  }

  /** The room that {@link #hash} uses. */
  long[] zeros(int rows) {
    long[] words = buffer.values(rows);
    Arrays.fill(words, 0, rows, 0);
    return words;
  }

  private static void addWords(long[] words, int rows, long[] hashes) {
    for (int row = 0; row < rows; row++) {
      hashes[row] = KeyHashes.mix(hashes[row] + words[row]);
    }
  }

  private static void addHighWords(Column column, int rows, long[] hashes) {
    for (int row = 0; row < rows; row++) {
      hashes[row] += KeyHashes.mix(column.highWord(row) ^ (column.values[row] >> 63));
    }
  }

  private static void addNulls(boolean[] nulls, int rows, long[] hashes) {
    for (int row = 0; row < rows; row++) {
      hashes[row] += nulls[row] ? KeyHashes.GOLDEN : 0;
    }
  }

  private static void addBytes(Column column, int rows, long[] hashes) {
    for (int row = 0; row < rows; row++) {
      hashes[row] =
          KeyHashes.ofBytes(hashes[row], column.bytes, column.isNull(row) ? 0 : column.slice(row));
    }
  }
}
