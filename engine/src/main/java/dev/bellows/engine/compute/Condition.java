package dev.bellows.engine.compute;

import org.jspecify.annotations.Nullable;

/** A test of rows, for one task. */
public interface Condition {
  /** Writes the remaining rows that pass into {@code kept}, ascending, and counts them. */
  int select(Selection selection, int[] kept);

  /** Whether it may be tested before or after its pure neighbours. */
  default boolean isPure() {
    return true;
  }

  /** Whether it only saves later work, so that it may be dropped. */
  default boolean isOptional() {
    return false;
  }

  /** Where the last test stopped short, if it did. */
  default @Nullable Failure failure() {
    return null;
  }
}
