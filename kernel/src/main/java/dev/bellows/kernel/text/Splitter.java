package dev.bellows.kernel.text;

import dev.bellows.kernel.column.ColumnBuilder;

/** Finds the pieces of a byte string. For one thread. */
public interface Splitter {
  /** Appends each piece's slice as a word. If it returns false, the host has to do this one. */
  boolean split(byte[] text, int start, int end, ColumnBuilder slices);
}
