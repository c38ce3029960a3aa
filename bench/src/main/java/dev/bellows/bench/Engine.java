package dev.bellows.bench;

import java.util.Locale;

/** The engines that the benchmark compares, in the order in which they run. */
public enum Engine {
  SPARK,
  COMET,
  /** Comet with shuffled hash joins in place of sort-merge joins. */
  COMET_HASH,
  DUCKDB,
  BELLOWS;

  /** The name on the command line and in reports. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
