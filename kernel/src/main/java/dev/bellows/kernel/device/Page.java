package dev.bellows.kernel.device;

import java.util.List;

/**
 * A page of a {@link Chunk}: definition levels, and then values.
 *
 * @param count its rows, or a dictionary's entries
 * @param levelsSize the bytes of its levels, or {@link #NO_LEVELS} or {@link #PREFIXED_LEVELS}
 * @param parts where its bytes were put; it is these, expanded, one after another
 */
public record Page(Encoding encoding, int count, int levelsSize, List<Part> parts) {
  public static final int NO_LEVELS = -1;

  /** The levels follow their size, as in a page of version 1. */
  public static final int PREFIXED_LEVELS = -2;

  /** A dictionary's entries are plain. */
  public enum Encoding {
    DICTIONARY,
    PLAIN,
    IDS,
    BOOLEAN_RUNS
  }

  /** Bytes that are either as they stand, or compressed with Snappy. */
  public record Part(long offset, int size, boolean isSnappy, int expandedSize) {
    public static Part plain(long offset, int size) {
      return new Part(offset, size, false, size);
    }
  }
}
