package dev.bellows.cuda.compile;

import java.util.Locale;

/** The hand-written kernels that serve every query, as a module for each family. */
public enum Library {
  SELECT,
  HASH,
  SORT,
  BLOCKS,
  ROWS,
  SNAPPY,
  PAGES;

  /** The items that one warp moves in a pass of the sort. */
  public static final int SORT_TILE = 2048;

  public String source() {
    return new Source()
        .add(Source.define("SORT_TILE", SORT_TILE))
        .include("library/common.cu")
        .include("library/" + this + ".cu")
        .toString();
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
