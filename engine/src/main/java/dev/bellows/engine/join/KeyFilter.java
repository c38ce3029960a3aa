package dev.bellows.engine.join;

import dev.bellows.engine.block.Range;
import dev.bellows.engine.compute.Condition;
import dev.bellows.engine.compute.Selection;
import dev.bellows.engine.hash.KeyHasher;
import dev.bellows.engine.task.Operator;
import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.Type;
import dev.bellows.kernel.device.KeySet;
import dev.bellows.kernel.function.Comparisons;
import dev.bellows.kernel.function.KeyHashes;
import java.util.function.LongConsumer;
import java.util.function.Supplier;

/**
 * The keys of one side of a join, in brief, for dropping rows of the other side early. It passes
 * every key that it was built from. Dense integers get an exact bitmap; other keys a Bloom filter
 * that sets three bits of one word.
 */
public final class KeyFilter {
  private static final long ALWAYS_BITMAP_BITS = 1 << 23;
  private static final long MAX_BITMAP_BITS = 1 << 27;
  private static final int BITMAP_BITS_FOR_A_KEY = 256;
  private static final int BLOOM_BITS_FOR_A_KEY = 24;
  private static final int MIN_BLOOM_BITS = 1 << 17;

  // The bits come first, then [zero, where keys out of range look][minimum][maximum][is bitmap].
  private static final int TRAILER = 4;

  private final long[] words;
  private final int size;
  private final long minimum;
  private final boolean isBitmap;

  /** Takes what {@link #words} gave. */
  public KeyFilter(long[] words) {
    this.words = words;
    size = words.length - TRAILER;
    minimum = words[size + 1];
    isBitmap = words[size + 3] != 0;
  }

  /** The batches have one column, and {@code keys} opens them afresh each time. */
  public static KeyFilter of(Supplier<Operator> keys, Type type, long rows) {
    Range range = type == Type.INT32 || type == Type.INT64 ? rangeOf(keys.get()) : Range.EMPTY;
    long affordable = Math.max(ALWAYS_BITMAP_BITS, BITMAP_BITS_FOR_A_KEY * rows);
    boolean isBitmap = range.spansAtMost(Math.min(MAX_BITMAP_BITS, affordable));
    long bits =
        isBitmap
            ? range.maximum() - range.minimum() + 64
            : Math.max(MIN_BLOOM_BITS, Long.highestOneBit(BLOOM_BITS_FOR_A_KEY * rows));
    int size = (int) (bits / 64);
    long[] words = new long[size + TRAILER];
    words[size + 1] = range.minimum();
    words[size + 2] = range.maximum();
    words[size + 3] = isBitmap ? 1 : 0;
    KeyFilter filter = new KeyFilter(words);
    KeyHasher hasher = new KeyHasher();
    Operator batches = keys.get();
    for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
      filter.add(batch, hasher);
    }
    return filter;
  }

  /** The whole filter, in a form that every serializer knows. */
  public long[] words() {
    return words;
  }

  /** Empty where the keys are not integers, or there are none. */
  public Range range() {
    return new Range(minimum, words[size + 2]);
  }

  /** The filter as a device takes it. */
  public KeySet keySet() {
    return new KeySet(words, size, isBitmap, minimum);
  }

  public Condition on(int column, LongConsumer countDropped) {
    KeyHasher hasher = new KeyHasher();
    int[] ordinals = {column};
    return new Condition() {
      @Override
      public int select(Selection selection, int[] kept) {
        Batch keys = selection.toBatch(ordinals);
        int count =
            isBitmap
                ? selectInBitmap(keys.columns[0].values, keys.rows, kept)
                : selectInBloom(hasher.hash(keys), keys.rows, kept);
        countDropped.accept((long) keys.rows - count);
        return count;
      }

      @Override
      public boolean isOptional() {
        return true;
      }
    };
  }

  private void add(Batch keys, KeyHasher hasher) {
    Column column = keys.columns[0];
    long[] hashes = isBitmap ? column.values : hasher.hash(keys);
    for (int row = 0; row < keys.rows; row++) {
      if (column.isNull(row)) {
        continue;
      }
      if (isBitmap) {
        long offset = column.values[row] - minimum;
        words[(int) (offset >>> 6)] |= 1L << offset;
      } else {
        words[KeyHashes.bloomWord(hashes[row], size)] |= KeyHashes.bloomBits(hashes[row]);
      }
    }
  }

  private int selectInBitmap(long[] keys, int rows, int[] kept) {
    long outside = 64L * size;
    int count = 0;
    for (int row = 0; row < rows; row++) {
      long offset = Math.min((keys[row] - minimum) & Long.MAX_VALUE, outside);
      kept[count] = row;
      count += (int) (words[(int) (offset >>> 6)] >>> offset) & 1;
    }
    return count;
  }

  private int selectInBloom(long[] hashes, int rows, int[] kept) {
    int count = 0;
    for (int row = 0; row < rows; row++) {
      kept[count] = row;
      count +=
          (int)
              Comparisons.equal(
                  KeyHashes.bloomBits(hashes[row]) & ~words[KeyHashes.bloomWord(hashes[row], size)],
                  0);
    }
    return count;
  }

  private static Range rangeOf(Operator keys) {
    Range range = Range.EMPTY;
    for (Batch batch = keys.next(); batch != null; batch = keys.next()) {
      range = range.union(Range.of(batch.columns[0], batch.rows));
    }
    return range;
  }
}
