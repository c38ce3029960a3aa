package dev.bellows.cuda.compile;

import dev.bellows.kernel.device.TreeWork;
import java.util.Locale;

/** The hand-written kernels, as a module for each family. */
public enum Library {
  SELECT,
  HASH,
  SORT,
  BLOCKS,
  ROWS,
  SNAPPY,
  PAGES,
  TREES,
  NEIGHBORS,
  DENSE;

  /** The items that one warp moves in a pass of the sort. */
  public static final int SORT_TILE = 2048;

  /** The sums that one thread of a dense product keeps in registers. */
  public static final int DENSE_FACTORS = 8;

  /** The others are compiled when they are first used. */
  public boolean servesQueries() {
    return compareTo(TREES) < 0;
  }

  public String source() {
    return new Source()
        .add(Source.define("SORT_TILE", SORT_TILE))
        .add(Source.define("DENSE_FACTORS", DENSE_FACTORS))
        .add(Source.define("PANEL_COLUMNS", TreeWork.PANEL_COLUMNS))
        .add(Source.define("PACKED_ROWS", TreeWork.PACKED_ROWS))
        .add(Source.define("RANK_SHIFT", TreeWork.RANK_SHIFT))
        .add(Source.define("TILE_ROWS", TreeWork.TILE_ROWS))
        .include("library/common.cu")
        .include("library/" + this + ".cu")
        .toString();
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
