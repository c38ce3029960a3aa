package dev.bellows.kernel.column;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A number for each entry of the dictionary that was last seen, and then one for null. */
public final class EntryNotes {
  /** A larger dictionary would cost more to clear than its few rows might save. */
  private static final int MAX_ENTRIES = 1 << 18;

  private @Nullable Dictionary known;
  private int[] notes = {};

  public static boolean suit(Column column) {
    return column.dictionary != null && column.dictionary.size() <= MAX_ENTRIES;
  }

  /** All zero, unless the last call was for the same dictionary. */
  public int[] of(Dictionary dictionary) {
    if (dictionary != known) {
      known = dictionary;
      if (notes.length <= dictionary.size()) {
        notes = new int[dictionary.size() + 1];
      } else {
        Arrays.fill(notes, 0, dictionary.size() + 1, 0);
      }
    }
    return notes;
  }

  public void forget() {
    known = null;
  }
}
