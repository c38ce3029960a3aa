package dev.bellows.cuda.work;

import dev.bellows.cuda.compile.Library;
import dev.bellows.kernel.device.Table;
import java.util.stream.LongStream;

/** Some of a table's rows, as the {@code Choice} of {@code table.cu}, for a kernel to fill in. */
public record Choice(Job job, int rows, long bits, long counts) {
  public static Choice among(Job job, int rows) {
    long bytes = 4L * ((rows + 31) / 32);
    return new Choice(job, rows, job.allocate(bytes), job.allocate(bytes));
  }

  /** Launches a kernel whose first parameters are the rows, the bits and the counts. */
  public Choice launch(Library library, String name, long... further) {
    long[] all =
        LongStream.concat(LongStream.of(rows, bits, counts), LongStream.of(further)).toArray();
    job.launch(library, name, rows, all);
    return this;
  }

  /** Numbers the chosen rows, and waits to hear how many they are. Call it once. */
  public int count() {
    return (int) Selecting.scan(job, counts, (rows + 31) / 32);
  }

  /** The positions of the rows that {@link #count} counted. */
  public Table positions(int count) {
    long positions = job.allocate(8L * count);
    if (count > 0) {
      launch(Library.SELECT, "list_chosen", positions);
    }
    return DeviceColumn.integers(count, positions);
  }

  /** The chosen rows of a table. */
  public Table of(Table table) {
    int count = count();
    return count == rows || count == 0 || table.columns().isEmpty()
        ? table.head(count)
        : Selecting.gather(job, table, positions(count), false);
  }
}
