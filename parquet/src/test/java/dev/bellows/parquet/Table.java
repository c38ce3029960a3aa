package dev.bellows.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.ColumnSource;
import dev.bellows.kernel.column.Slices;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.api.WriteSupport;
import org.apache.parquet.io.api.RecordConsumer;
import org.apache.parquet.schema.MessageTypeParser;
import org.jspecify.annotations.Nullable;

/** Seeded values, which parquet-java writes and against which a reader's output is checked. */
final class Table {
  static final Configuration HADOOP = new Configuration();

  enum Nulls {
    REQUIRED,
    NONE,
    RARE,
    HALF,
    RUNS,
    ALL
  }

  private final List<Sample> samples;
  private final Nulls nulls;
  private final int rows;
  private final List<List<@Nullable Object>> columns = new ArrayList<>();

  Table(List<Sample> samples, Nulls nulls, int rows, Random random) {
    this.samples = samples;
    this.nulls = nulls;
    this.rows = rows;
    for (Sample sample : samples) {
      columns.add(drawColumn(sample, random));
    }
  }

  /** Stretches of runs, few values and fresh values; the first repeats, to start a dictionary. */
  private List<@Nullable Object> drawColumn(Sample sample, Random random) {
    List<@Nullable Object> values = new ArrayList<>();
    for (int stretch = 0; values.size() < rows; stretch++) {
      int length = 1 + random.nextInt(700);
      int bits = Math.min(Long.SIZE, 1 + random.nextInt(72));
      int distinct = stretch == 0 ? 3 : new int[] {1, 9, length, length}[random.nextInt(4)];
      List<Object> pool =
          IntStream.range(0, distinct).mapToObj(i -> sample.draw(random, bits)).toList();
      for (int i = 0; i < length && values.size() < rows; i++) {
        values.add(drawsNull(stretch, random) ? null : pool.get(random.nextInt(distinct)));
      }
    }
    return values;
  }

  private boolean drawsNull(int stretch, Random random) {
    return switch (nulls) {
      case REQUIRED, NONE -> false;
      case RARE -> random.nextInt(2000) == 0;
      case HALF -> random.nextBoolean();
      case RUNS -> stretch % 2 == 1;
      case ALL -> true;
    };
  }

  void write(Path path, UnaryOperator<Writer> settings) throws IOException {
    Writer builder =
        new Writer(path).withConf(HADOOP).withWriteMode(ParquetFileWriter.Mode.OVERWRITE);
    try (ParquetWriter<Integer> writer = settings.apply(builder).build()) {
      for (int row = 0; row < rows; row++) {
        writer.write(row);
      }
    }
  }

  ColumnSource open(Path path, Configuration configuration) throws IOException {
    ParquetFile file = ParquetFile.open(path, configuration, 0, Long.MAX_VALUE);
    List<ColumnRequest> requests = samples.stream().map(Sample::request).toList();
    String obstacle = file.obstacle(file.rowGroups(), requests).orElse(null);
    if (obstacle != null) {
      file.close();
      throw new IOException(obstacle);
    }
    return file.read(file.rowGroups(), requests);
  }

  /** Reads every row, and checks it. */
  void verify(ColumnSource source) {
    verify(source, batchRows -> IntStream.range(0, batchRows).toArray());
  }

  /** Checks the rows that {@code selector} picks, given a batch's size, afresh for each column. */
  void verify(ColumnSource source, IntFunction<int[]> selector) {
    try (source) {
      int first = 0;
      for (int count = source.advance(); count > 0; first += count, count = source.advance()) {
        // Check only after reading them all, because columns must not share their arrays.
        List<Runnable> checks = new ArrayList<>();
        for (int column = 0; column < samples.size(); column++) {
          checks.add(read(source, column, first, selector.apply(count)));
        }
        checks.forEach(Runnable::run);
      }
      assertThat(first).isEqualTo(rows);
      assertThat(source.advance()).isZero();
    }
  }

  private Runnable read(ColumnSource source, int column, int first, int[] positions) {
    boolean isPrefix = positions.length > 0 && positions[positions.length - 1] < positions.length;
    Column actual = source.read(column, isPrefix ? null : positions, positions.length);
    List<@Nullable Object> expected = new ArrayList<>();
    Arrays.stream(positions).forEach(row -> expected.add(columns.get(column).get(first + row)));
    return () -> check(actual, expected, samples.get(column) + " from row " + first);
  }

  private static void check(Column column, List<@Nullable Object> expected, String description) {
    List<@Nullable Object> actual = new ArrayList<>();
    boolean needsHigh = false;
    for (int row = 0; row < expected.size(); row++) {
      boolean blank = column.values[row] == 0 && column.highWord(row) == 0;
      actual.add(column.isNull(row) && blank ? null : valueOf(column, row));
      needsHigh |= !column.fitsOneWord(row);
    }
    assertThat(actual).as(description).isEqualTo(expected);
    assertThat(column.nulls != null).as(description).isEqualTo(expected.contains(null));
    assertThat(column.high != null).as(description).isEqualTo(needsHigh);
  }

  static Object valueOf(Column column, int row) {
    return switch (column.type) {
      case BYTES -> {
        long slice = column.slice(row);
        yield HexFormat.of().formatHex(column.bytes, Slices.start(slice), Slices.end(slice));
      }
      case WIDE_DECIMAL -> column.bigInteger(row);
      default -> column.values[row];
    };
  }

  final class Writer extends ParquetWriter.Builder<Integer, Writer> {
    private Writer(Path path) {
      super(path);
    }

    @Override
    protected Writer self() {
      return this;
    }

    @Override
    @SuppressWarnings("deprecation") // Deprecated, yet abstract.
    protected WriteSupport<Integer> getWriteSupport(Configuration configuration) {
      return new RowWriter();
    }
  }

  private final class RowWriter extends WriteSupport<Integer> {
    private @Nullable RecordConsumer consumer;

    @Override
    @SuppressWarnings("deprecation") // Deprecated, yet abstract.
    public WriteContext init(Configuration configuration) {
      String repetition = nulls == Nulls.REQUIRED ? "required " : "optional ";
      String fields =
          samples.stream()
              .map(sample -> repetition + sample.storedType + " " + sample + ";")
              .collect(Collectors.joining());
      return new WriteContext(
          MessageTypeParser.parseMessageType("message table {" + fields + "}"), Map.of());
    }

    @Override
    public void prepareForWrite(RecordConsumer recordConsumer) {
      consumer = recordConsumer;
    }

    @Override
    public void write(Integer row) {
      RecordConsumer out = Objects.requireNonNull(consumer);
      out.startMessage();
      for (int column = 0; column < samples.size(); column++) {
        Object value = columns.get(column).get(row);
        if (value != null) {
          out.startField(samples.get(column).name(), column);
          samples.get(column).write(value, out);
          out.endField(samples.get(column).name(), column);
        }
      }
      out.endMessage();
    }
  }
}
