package dev.bellows.bench;

import java.util.Locale;

/** The engines that the benchmark compares, in the order in which they run. */
public enum Engine {
  SPARK,
  COMET,
  /** Comet with shuffled hash joins in place of sort-merge joins. */
  COMET_HASH,
  DUCKDB,
  BELLOWS,
  /** This and the next two are Bellows, with their name as its device. */
  CPU,
  AUTO,
  GPU;

  boolean isBellows() {
    return compareTo(BELLOWS) >= 0;
  }

  /** The name on the command line and in reports. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
