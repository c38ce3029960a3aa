package dev.bellows.kernel.column;

/** Some rows, as columns. There may be no columns at all. */
public final class Batch {
  /** The most rows that a CPU operator hands on at once, so that its work stays in cache. */
  public static final int MAX_ROWS = 4096;

  public final Column[] columns;
  public final int rows;

  public Batch(Column[] columns, int rows) {
    this.columns = columns;
    this.rows = rows;
  }

  public Batch select(int[] ordinals) {
    Column[] selected = new Column[ordinals.length];
    for (int i = 0; i < ordinals.length; i++) {
      selected[i] = columns[ordinals[i]];
    }
    return new Batch(selected, rows);
  }

  public Batch head(int count) {
    return count >= rows ? this : new Batch(columns, count);
  }
}
