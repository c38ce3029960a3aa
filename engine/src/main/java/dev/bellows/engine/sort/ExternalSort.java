package dev.bellows.engine.sort;

import dev.bellows.engine.block.SpillFile;
import dev.bellows.engine.task.ByteBoundedOperator;
import dev.bellows.engine.task.MemoryAccount;
import dev.bellows.engine.task.Operator;
import dev.bellows.engine.task.Operators;
import dev.bellows.engine.task.TaskScope;
import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.column.BatchBuffer;
import dev.bellows.kernel.column.BatchBuilder;
import dev.bellows.kernel.column.Type;
import dev.bellows.kernel.device.SortKey;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A stable sort that spills sorted runs and merges them. With a limit it is a top-N, which passes
 * over the rows that cannot be among the first.
 */
public final class ExternalSort {
  public static final int NO_LIMIT = Integer.MAX_VALUE;

  private static final int MERGE_WIDTH = 16;

  private final List<Type> types;
  private final List<SortKey> keys;
  private final int limit;
  private final TaskScope scope;
  private final RowOrder order;
  private final MemoryAccount memory;
  private final BatchBuffer buffer = new BatchBuffer();
  private final int[] candidates = new int[Batch.MAX_ROWS];
  private List<SpillFile> runs = new ArrayList<>();
  private BatchBuilder rows;

  /** A row with {@code limit} rows at or before it. */
  private @Nullable Batch cutoff;

  private ExternalSort(List<Type> types, List<SortKey> keys, int limit, TaskScope scope) {
    this.types = types;
    this.keys = keys;
    this.limit = limit;
    this.scope = scope;
    order = new RowOrder(keys);
    memory = new MemoryAccount(scope, this::spill);
    rows = newTable();
  }

  public static Operator create(
      Operator input, List<Type> types, List<SortKey> keys, int limit, TaskScope scope) {
    if (limit == 0) {
      return Operator.EMPTY;
    }
    return Operators.lazy(
        () -> new ExternalSort(types, keys, limit, scope).run(new ByteBoundedOperator(input)));
  }

  private Operator run(Operator input) {
    for (Batch batch = memory.awaitInput(input); batch != null; batch = memory.awaitInput(input)) {
      rows.append(cutoff == null ? batch : before(cutoff, batch));
      if (rows.rows() / 2 >= Math.max(limit, Batch.MAX_ROWS / 2)) {
        keepFirst();
      }
      if (!memory.tryGrowTo(rows, sorterBytes() / MemoryAccount.ROOM_TO_GROW)) {
        spill();
      }
    }
    if (runs.isEmpty()) {
      memory.settleAt(rows.retainedBytes() + sorterBytes());
      return Operators.atEnd(takeSorted(), memory::release);
    }
    spill();
    while (runs.size() > MERGE_WIDTH) {
      mergeNeighbours();
    }
    return merge(runs);
  }

  /** A top-N copies its rows out, so what it holds must show their true size. */
  private BatchBuilder newTable() {
    return limit == NO_LIMIT ? BatchBuilder.keepingRepeats(types) : new BatchBuilder(types);
  }

  private long sorterBytes() {
    return (long) TableSorter.BYTES_FOR_A_ROW * rows.rows();
  }

  private Batch before(Batch last, Batch batch) {
    int count = 0;
    for (int row = 0; row < batch.rows; row++) {
      if (order.compare(batch.columns, row, last.columns, 0) < 0) {
        candidates[count++] = row;
      }
    }
    return buffer.gather(batch, candidates, count);
  }

  private void keepFirst() {
    rows = Operators.collect(takeSorted(), types);
    BatchBuilder last = new BatchBuilder(types);
    last.appendRow(rows.view().columns, limit - 1);
    cutoff = last.view();
  }

  private Operator takeSorted() {
    Batch table = rows.view();
    rows = newTable();
    int[] sorted = TableSorter.sort(table, keys, scope::checkCancelled);
    return Operators.of(table, sorted, Math.min(limit, table.rows));
  }

  private void spill() {
    if (rows.rows() > 0) {
      runs.add(SpillFile.of(scope, types, takeSorted()));
    }
    memory.release();
  }

  private void mergeNeighbours() {
    List<SpillFile> merged = new ArrayList<>();
    for (int from = 0; from < runs.size(); from += MERGE_WIDTH) {
      List<SpillFile> group = runs.subList(from, Math.min(runs.size(), from + MERGE_WIDTH));
      merged.add(SpillFile.of(scope, types, merge(group)));
    }
    runs = merged;
  }

  private Operator merge(List<SpillFile> files) {
    Operator merged =
        new MergeOperator(files.stream().map(SpillFile::drain).toList(), types, order);
    return limit == NO_LIMIT ? merged : Operators.limit(merged, 0, limit);
  }
}
