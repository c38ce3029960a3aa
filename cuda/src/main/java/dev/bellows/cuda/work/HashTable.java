package dev.bellows.cuda.work;

import dev.bellows.cuda.compile.Library;
import dev.bellows.kernel.device.Table;

/**
 * The distinct keys of some rows: {@code hash.cu}.
 *
 * @param sources the keys' columns, described on the device
 * @param leaders the first row of each group
 * @param groupOfRow a column
 */
public record HashTable(
    Table keys, long sources, long slots, long mask, Choice leaders, int groups, Table groupOfRow) {
  public static HashTable build(Job job, Table keys) {
    int rows = keys.rows();
    long capacity = 4L * Integer.highestOneBit(Math.max(rows, 1));
    long slots = job.allocateFilled(4 * capacity, 0xFF);
    long groupOfRow = job.allocate(8L * rows);
    long sources = DeviceColumn.uploadSources(job, keys);
    long[] arguments = {rows, sources, keys.columns().size(), slots, capacity - 1, groupOfRow};
    job.launch(Library.HASH, "insert_keys", rows, arguments);
    Choice leaders =
        Choice.among(job, rows).launch(Library.HASH, "choose_leaders", slots, groupOfRow);
    int groups = leaders.count();
    leaders.launch(Library.HASH, "number_groups", slots, groupOfRow);
    return new HashTable(
        keys,
        sources,
        slots,
        capacity - 1,
        leaders,
        groups,
        DeviceColumn.integers(rows, groupOfRow));
  }

  /** Each group's keys. */
  public Table distinctKeys(Job job) {
    return groups == keys.rows()
        ? keys
        : Selecting.gather(job, keys, leaders.positions(groups), false);
  }
}
