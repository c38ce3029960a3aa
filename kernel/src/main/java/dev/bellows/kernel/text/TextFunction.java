package dev.bellows.kernel.text;

import dev.bellows.kernel.column.ColumnBuilder;

/** A function of one byte string. For one thread. */
public interface TextFunction {
  /** Appends the value, or else nothing and returns false, for the host to do this one. */
  boolean append(byte[] text, int start, int end, ColumnBuilder result);
}
