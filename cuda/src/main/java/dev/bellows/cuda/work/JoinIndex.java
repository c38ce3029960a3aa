package dev.bellows.cuda.work;

import dev.bellows.cuda.compile.Library;
import dev.bellows.kernel.device.Table;
import dev.bellows.kernel.device.Work;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** A join's hashed side: the {@code Index} of {@code hash.cu}. Unique keys need no runs. */
record JoinIndex(@Override Table rows, HashTable table, Sorting.@Nullable Runs runs)
    implements Work.Index {
  static JoinIndex build(Job job, Table rows, int[] keys) {
    HashTable table = HashTable.build(job, rows.select(keys));
    boolean unique = table.groups() == rows.rows();
    return new JoinIndex(
        rows, table, unique ? null : Sorting.arrange(job, table.groupOfRow(), table.groups()));
  }

  Table match(Job job, Table keys, boolean firstOnly) {
    int count = keys.rows();
    long[] index = struct(firstOnly);
    long found = job.allocate(4L * count);
    long counts = job.allocate(4L * count);
    long sources = DeviceColumn.uploadSources(job, keys);
    int blocks = job.blocksFor(count);
    job.queue()
        .launch(
            job.kernel(Library.HASH, "probe_keys"), blocks, index, count, sources, found, counts);
    int pairs = Job.checkRows(Selecting.scan(job, counts, count));
    long[] arguments = {count, found, counts, job.allocate(8L * pairs), job.allocate(8L * pairs)};
    job.queue().launch(job.kernel(Library.HASH, "list_pairs"), blocks, index, arguments);
    return DeviceColumn.integers(pairs, arguments[3], arguments[4]);
  }

  long[] buffers() {
    return LongStream.concat(
            LongStream.of(DeviceColumn.buffersOf(rows)), LongStream.of(struct(false)))
        .toArray();
  }

  private long[] struct(boolean firstOnly) {
    Sorting.Runs used = firstOnly ? null : runs;
    return new long[] {
      table.sources(),
      table.keys().columns().size(),
      table.slots(),
      table.mask(),
      used == null ? 0 : Selecting.valuesOf(table.groupOfRow()),
      used == null ? 0 : used.starts(),
      used == null ? 0 : used.members()
    };
  }
}
