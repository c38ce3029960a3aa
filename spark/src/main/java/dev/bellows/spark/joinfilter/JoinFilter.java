package dev.bellows.spark.joinfilter;

import dev.bellows.spark.exchange.KeySummary;
import java.io.Serializable;
import java.util.Optional;

/** Says that a scan's rows matter only if one of their columns is among an exchange's keys. */
public record JoinFilter(String name, int column, FilterSource source, int sourceColumn)
    implements Serializable {
  /** Below this, a filter is worth building whatever the size of the scan. */
  private static final long ALWAYS_WORTH_BYTES = 1 << 20;

  /** Empty if there are too many keys to pay, for a scan of this size. */
  public Optional<KeySummary> keys(long scanBytes) {
    long maxBytes = Math.max(ALWAYS_WORTH_BYTES, scanBytes / 8);
    return source.run().flatMap(run -> run.summarize(sourceColumn, maxBytes));
  }

  @Override
  public String toString() {
    return name;
  }
}
