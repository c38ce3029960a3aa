package dev.bellows.engine.join;

import dev.bellows.engine.block.RowsByPartition;
import dev.bellows.engine.hash.KeyHasher;
import dev.bellows.engine.hash.KeyTable;
import dev.bellows.engine.task.Operator;
import dev.bellows.engine.task.Operators;
import dev.bellows.engine.task.TaskScope;
import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.column.BatchBuilder;
import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.Type;
import org.jspecify.annotations.Nullable;

/** A join's hashed side. It never changes once built, so tasks may share it. */
public final class JoinTable {
  /** The most that the index takes, apart from its copy of byte string keys. */
  private static final int INDEX_BYTES_FOR_A_ROW = 80;

  private static final int SLOT_BYTES_FOR_A_ROW = 48;

  /** In a larger table, a task would meet few rows more than once. */
  private static final int MAX_NUMBERED_ROWS = 1 << 16;

  final Batch rows;
  final boolean hasNullKey;
  private final KeyTable keys;
  private final int[] keyOrdinals;

  /** Key {@code k} has the rows {@code members[starts[k] .. starts[k + 1])}, unless unique. */
  final int[] starts;

  final int[] members;

  /** Whether each key has one row, and that row's number for its id. */
  final boolean unique;

  final @Nullable BandIndex bands;

  /** Takes the builder over. Where the join pads this side, a row of nulls follows the others. */
  JoinTable(BatchBuilder builder, JoinPlan plan, boolean buildLeft, TaskScope scope) {
    this(builder, plan, buildLeft, false, scope);
  }

  private JoinTable(
      BatchBuilder builder, JoinPlan plan, boolean buildLeft, boolean numbered, TaskScope scope) {
    int count = builder.rows();
    keyOrdinals = plan.side(buildLeft).keys();
    keys = KeyTable.create(plan.side(buildLeft).keyTypes());
    Batch allKeys = builder.view().select(keyOrdinals);
    hasNullKey = hasNull(allKeys);
    int[] ids = insertAll(allKeys, scope);
    unique = keys.size() == count && isIdentity(ids);
    starts = new int[unique ? 0 : keys.size() + 2];
    members = new int[unique ? 0 : count];
    if (!unique) {
      RowsByPartition.group(ids, count, starts, members);
    }
    JoinPlan.Band band = plan.side(buildLeft).band();
    bands =
        band == null || unique || !plan.kind().givesPairs
            ? null
            : BandIndex.of(builder.view(), band, starts, keys.size(), members);
    if (plan.padsBuild(buildLeft)) {
      builder.appendNullRow();
    }
    rows = (numbered ? withDictionaries(builder.view()) : builder.view()).head(count);
  }

  /**
   * For a table that all of a stage's rows probe. Its strings come out as a dictionary's, so that
   * what is done with them afterwards is done once for each of its rows.
   */
  public static JoinTable shared(
      BatchBuilder builder, JoinPlan plan, boolean buildLeft, TaskScope scope) {
    boolean numbered = builder.rows() > 0 && builder.rows() <= MAX_NUMBERED_ROWS;
    return new JoinTable(builder, plan, buildLeft, numbered, scope);
  }

  private static Batch withDictionaries(Batch table) {
    Column[] columns = table.columns.clone();
    for (int i = 0; i < columns.length; i++) {
      if (columns[i].type == Type.BYTES && columns[i].dictionary == null) {
        columns[i] = columns[i].asOwnDictionary(table.rows);
      }
    }
    return new Batch(columns, table.rows);
  }

  static long estimateIndexBytes(BatchBuilder builder, JoinPlan.Side side) {
    long bytes = (long) INDEX_BYTES_FOR_A_ROW * builder.rows() * (side.band() == null ? 1 : 2);
    for (int key : side.keys()) {
      bytes += builder.column(key).usedBytes();
    }
    return bytes;
  }

  /** The index's slots are made once, so they count as an array that has yet to double. */
  static long largestArrayBytes(BatchBuilder builder) {
    return Math.max(builder.largestArrayBytes(), (long) SLOT_BYTES_FOR_A_ROW / 2 * builder.rows());
  }

  long indexBytes() {
    return keys.retainedBytes()
        + 4L * (starts.length + members.length)
        + (bands == null ? 0 : bands.retainedBytes());
  }

  int keyCount() {
    return keys.size();
  }

  /** A key with a null in it matches nothing. */
  void find(Batch probeKeys, KeyHasher hasher, int[] ids) {
    keys.find(probeKeys, hasher, ids);
    for (int i = 0; hasNullKey && i < keyOrdinals.length; i++) {
      boolean[] nulls = probeKeys.columns[i].nulls;
      for (int row = 0; nulls != null && row < probeKeys.rows; row++) {
        ids[row] = nulls[row] ? KeyTable.ABSENT : ids[row];
      }
    }
  }

  int memberCount(int id) {
    return unique ? 1 : starts[id + 1] - starts[id];
  }

  int member(int id, int index) {
    return unique ? id : members[starts[id] + index];
  }

  private int[] insertAll(Batch allKeys, TaskScope scope) {
    int[] ids = new int[allKeys.rows];
    int[] batchIds = new int[Batch.MAX_ROWS];
    keys.expect(allKeys);
    Operator batches = Operators.of(allKeys);
    int done = 0;
    for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
      scope.checkCancelled();
      keys.insert(batch, batchIds);
      System.arraycopy(batchIds, 0, ids, done, batch.rows);
      done += batch.rows;
    }
    return ids;
  }

  public static boolean hasNull(Batch batch) {
    for (Column column : batch.columns) {
      for (int row = 0; column.nulls != null && row < batch.rows; row++) {
        if (column.nulls[row]) {
          return true;
        }
      }
    }
    return false;
  }

  private static boolean isIdentity(int[] ids) {
    for (int row = 0; row < ids.length; row++) {
      if (ids[row] != row) {
        return false;
      }
    }
    return true;
  }
}
