package dev.bellows.cuda.step;

import dev.bellows.cuda.CudaDevice;
import dev.bellows.cuda.work.CudaWork;
import dev.bellows.cuda.work.DeviceColumn;
import dev.bellows.cuda.work.Job;
import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.Dictionary;
import dev.bellows.kernel.column.Type;
import dev.bellows.kernel.device.Declined;
import dev.bellows.kernel.device.Device;
import dev.bellows.kernel.device.Reason;
import dev.bellows.kernel.device.StepPlan;
import dev.bellows.kernel.device.Table;
import dev.bellows.kernel.device.Work;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** Takes batches to a device and back as they are, with none of the kernels that decode. */
final class Steps {
  static final Duration PATIENCE = Duration.ofMinutes(1);

  private Steps() {}

  /** Empty if the device leaves some value to the CPU. */
  static Optional<Batch> run(CudaDevice device, StepPlan plan, Batch input) {
    Device.Step step = device.prepare(plan);

    try {
      return Optional.of(
          device.runJob(
              0,
              PATIENCE,
              job -> {
                Work work = new CudaWork(job);
                Table table = upload(job, input);
                return download(
                    job,
                    plan.grouping() == null
                        ? work.compute(table, step)
                        : work.aggregate(table, step, true).table());
              }));
    } catch (Declined e) {
      if (e.reason() != Reason.UNSUPPORTED) {
        throw e;
      }
      return Optional.empty();
    }
  }

  static Table upload(Job job, Batch batch) {
    return DeviceColumn.table(
        Arrays.stream(batch.columns).map(column -> upload(job, column, batch.rows)).toList(),
        batch.rows);
  }

  static Batch download(Job job, Table table) {
    return new Batch(
        DeviceColumn.allOf(table).stream()
            .map(column -> download(job, column, table.rows()))
            .toArray(Column[]::new),
        table.rows());
  }

  private static DeviceColumn upload(Job job, Column column, int rows) {
    ByteBuffer nulls = ByteBuffer.allocate(column.nulls == null ? 0 : rows);
    for (int row = 0; row < nulls.capacity(); row++) {
      nulls.put(row, (byte) (column.nulls[row] ? 1 : 0));
    }
    long[] entries = column.dictionary == null ? new long[0] : column.dictionary.slices;
    byte[] bytes = column.type == Type.BYTES ? column.bytes : new byte[0];
    return new DeviceColumn(
        column.type,
        job.upload(Arrays.copyOf(column.values, rows)),
        column.high == null ? 0 : job.upload(Arrays.copyOf(column.high, rows)),
        job.upload(List.of(nulls)),
        job.upload(entries),
        entries.length,
        job.upload(List.of(ByteBuffer.wrap(bytes))),
        bytes.length);
  }

  private static Column download(Job job, DeviceColumn column, int rows) {
    long[] values = job.read(column.values(), rows);
    boolean[] nulls = column.nulls() == 0 ? null : flags(bytes(job, column.nulls(), rows));
    if (column.type() != Type.BYTES) {
      long[] high = column.high() == 0 ? null : job.read(column.high(), rows);
      return high == null
          ? Column.ofNumbers(column.type(), values, nulls)
          : Column.ofWideDecimals(values, high, nulls);
    }
    byte[] bytes = bytes(job, column.bytes(), column.byteCount());
    return column.dictionary() == 0
        ? Column.ofSlices(bytes, values, nulls)
        : Column.ofIds(
            new Dictionary(bytes, job.read(column.dictionary(), column.entries())), values, nulls);
  }

  private static byte[] bytes(Job job, long address, int count) {
    byte[] bytes = new byte[count];
    job.download(address, List.of(ByteBuffer.wrap(bytes)));
    return bytes;
  }

  private static boolean[] flags(byte[] bytes) {
    boolean[] flags = new boolean[bytes.length];
    for (int i = 0; i < flags.length; i++) {
      flags[i] = bytes[i] != 0;
    }
    return flags;
  }
}
