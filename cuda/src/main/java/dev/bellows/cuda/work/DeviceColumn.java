package dev.bellows.cuda.work;

import dev.bellows.kernel.column.Type;
import dev.bellows.kernel.device.Table;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;

/**
 * The addresses of a column's arrays, as in the {@code Column} of {@code table.cu}. An absent one
 * is 0.
 *
 * @param entries the dictionary's size
 */
public record DeviceColumn(
    Type type,
    long values,
    long high,
    long nulls,
    long dictionary,
    int entries,
    long bytes,
    int byteCount)
    implements Table.Vector {
  /** The size of a {@code Column}. */
  public static final int WORDS = 7;

  private static final int HAS_NULLS = 1;
  private static final int HAS_HIGH = 2;

  public static DeviceColumn of(Table table, int ordinal) {
    return (DeviceColumn) table.columns().get(ordinal);
  }

  public static List<DeviceColumn> allOf(Table table) {
    return table.columns().stream().map(DeviceColumn.class::cast).toList();
  }

  public static Table table(List<DeviceColumn> columns, int rows) {
    return new Table(List.copyOf(columns), rows);
  }

  /** A table of integers that are never null, such as positions. */
  public static Table integers(int rows, long... addresses) {
    return table(
        Arrays.stream(addresses)
            .mapToObj(values -> new DeviceColumn(Type.INT64, values, 0, 0, 0, 0, 0, 0))
            .toList(),
        rows);
  }

  public static DeviceColumn allocate(Job job, Type type, int rows, boolean high, boolean nulls) {
    long values = job.allocate(8L * rows);
    long highWords = high ? job.allocate(8L * rows) : 0;
    return new DeviceColumn(type, values, highWords, nulls ? job.allocate(rows) : 0, 0, 0, 0, 0);
  }

  /** Room for whatever a decoder may find. */
  public static DeviceColumn allocate(Job job, Type type, int rows) {
    return allocate(job, type, rows, type == Type.WIDE_DECIMAL, true);
  }

  /** An array of {@code Column} on the device. */
  public static long uploadSources(Job job, Table table) {
    return job.upload(allOf(table).stream().flatMapToLong(DeviceColumn::asSource).toArray());
  }

  /** An array of {@code Target} on the device. */
  public static long uploadTargets(Job job, List<DeviceColumn> columns) {
    return job.upload(columns.stream().flatMapToLong(column -> column.asTarget(0)).toArray());
  }

  public static long[] buffersOf(Table table) {
    return allOf(table).stream()
        .flatMapToLong(
            one -> LongStream.of(one.values, one.high, one.nulls, one.dictionary, one.bytes))
        .toArray();
  }

  public LongStream asSource() {
    return LongStream.of(values, high, nulls, dictionary, bytes, byteCount, type.ordinal());
  }

  public LongStream asTarget(long firstRow) {
    return LongStream.of(
        values + 8 * firstRow,
        high == 0 ? 0 : high + 8 * firstRow,
        nulls == 0 ? 0 : nulls + firstRow);
  }

  /** Byte strings are slices of these bytes. Other types are unchanged. */
  public DeviceColumn slicing(long address, int count) {
    return type == Type.BYTES
        ? new DeviceColumn(type, values, high, nulls, dictionary, entries, address, count)
        : this;
  }

  public DeviceColumn withDictionary(long slices, int size) {
    return new DeviceColumn(type, values, high, nulls, slices, size, bytes, byteCount);
  }

  /** Drops the arrays that a decoder found no use for. */
  public DeviceColumn withOnly(long found) {
    long usedHigh = (found & HAS_HIGH) == 0 ? 0 : high;
    long usedNulls = (found & HAS_NULLS) == 0 ? 0 : nulls;
    return new DeviceColumn(
        type, values, usedHigh, usedNulls, dictionary, entries, bytes, byteCount);
  }
}
