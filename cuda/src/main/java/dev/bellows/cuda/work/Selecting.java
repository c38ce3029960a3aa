package dev.bellows.cuda.work;

import dev.bellows.cuda.compile.Library;
import dev.bellows.kernel.column.Type;
import dev.bellows.kernel.device.Table;
import java.util.List;

/** Scans, and moving rows about: {@code select.cu}. */
public final class Selecting {
  private static final int COUNTS_FOR_A_THREAD = 16;

  private Selecting() {}

  /** Replaces each 32-bit count with the sum of those before it, and waits for the total. */
  static long scan(Job job, long counts, long count) {
    return count == 0 ? 0 : job.read(startScan(job, counts, count));
  }

  /** Returns where the total will be. */
  static long startScan(Job job, long counts, long count) {
    long threads = (count + COUNTS_FOR_A_THREAD - 1) / COUNTS_FOR_A_THREAD;
    int blocks = job.blocksFor(threads);
    long sums = job.allocate(8L * (blocks + 1));
    long total = sums + 8L * blocks;
    if (blocks > 1) {
      job.launch(Library.SELECT, "sum_stretches", threads, counts, count, sums);
    }
    job.launch(Library.SELECT, "scan_stretches", threads, counts, count, sums, total);
    return total;
  }

  public static Choice flagged(Job job, Table flags, boolean wanted) {
    return Choice.among(job, flags.rows())
        .launch(Library.SELECT, "choose_flagged", valuesOf(flags), wanted ? 1 : 0);
  }

  public static Table gather(Job job, Table input, Table positions, boolean padded) {
    int rows = positions.rows();
    List<DeviceColumn> sources = DeviceColumn.allOf(input);
    List<DeviceColumn> distinct = sources.stream().distinct().toList();
    List<DeviceColumn> targets =
        distinct.stream().map(source -> allocateLike(job, source, rows, padded)).toList();
    if (rows > 0 && !targets.isEmpty()) {
      long from = DeviceColumn.uploadSources(job, DeviceColumn.table(distinct, input.rows()));
      long to = DeviceColumn.uploadTargets(job, targets);
      job.launch(
          Library.SELECT, "gather_rows", rows, rows, valuesOf(positions), targets.size(), from, to);
    }
    return DeviceColumn.table(
        sources.stream().map(source -> targets.get(distinct.indexOf(source))).toList(), rows);
  }

  static Table mark(Job job, Table positions, int rows) {
    long flags = job.allocateFilled(8L * rows, 0);
    int count = positions.rows();
    job.launch(Library.SELECT, "mark_rows", count, count, valuesOf(positions), flags);
    return DeviceColumn.table(List.of(new DeviceColumn(Type.INT32, flags, 0, 0, 0, 0, 0, 0)), rows);
  }

  static Table addUnpaired(Job job, Table pairs, int side, int sideRows) {
    Choice choice = flagged(job, mark(job, pairs.select(side), sideRows), false);
    Table unpaired = choice.positions(choice.count());
    int rows = Job.checkRows((long) pairs.rows() + unpaired.rows());
    long[] sides = {job.allocateFilled(8L * rows, 0xFF), job.allocateFilled(8L * rows, 0xFF)};
    for (int i = 0; i < sides.length; i++) {
      job.queue().copy(sides[i], valuesOf(pairs.select(i)), 8L * pairs.rows());
    }
    job.queue().copy(sides[side] + 8L * pairs.rows(), valuesOf(unpaired), 8L * unpaired.rows());
    return DeviceColumn.integers(rows, sides);
  }

  /** The address of a table's first column. */
  public static long valuesOf(Table table) {
    return DeviceColumn.of(table, 0).values();
  }

  private static DeviceColumn allocateLike(Job job, DeviceColumn source, int rows, boolean padded) {
    return DeviceColumn.allocate(
            job, source.type(), rows, source.high() != 0, padded || source.nulls() != 0)
        .slicing(source.bytes(), source.byteCount())
        .withDictionary(source.dictionary(), source.entries());
  }
}
