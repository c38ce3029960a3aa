package dev.bellows.bench.micro;

import dev.bellows.kernel.column.Batch;
import dev.bellows.parquet.encoding.ByteCursor;
import dev.bellows.parquet.encoding.RunLengthDecoder;
import dev.bellows.parquet.encoding.ValueDecoder;
import dev.bellows.parquet.encoding.ValueDecoders;
import dev.bellows.parquet.input.Buffers;
import dev.bellows.parquet.page.SnappyChunk;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.stream.LongStream;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Types;
import org.openjdk.jmh.annotations.Benchmark;

/** Parquet's values, as parquet-java encodes them, after decompression. */
public class Decoding extends MicroBenchmark {
  private static final int ENTRIES = 3000;

  private final long[] values = new long[Batch.MAX_ROWS];
  private final long[] dictionary = LongStream.range(0, ENTRIES).toArray();
  private final ByteCursor numbers = page(SnappyChunk.plain(LongStream.of(draw(1L << 40))));
  private final ByteCursor ids =
      page(SnappyChunk.ids(LongStream.of(draw(ENTRIES)).mapToInt(Math::toIntExact), ENTRIES));
  private final ByteCursor strings =
      page(
          SnappyChunk.plain(
              LongStream.of(draw(ROWS))
                  .mapToObj(number -> ("page/" + number).getBytes(StandardCharsets.UTF_8))
                  .toList()));

  @Benchmark
  public long[] plainNumbers() {
    return read(plain(PrimitiveTypeName.INT64, numbers));
  }

  @Benchmark
  public long[] plainStrings() {
    return read(plain(PrimitiveTypeName.BINARY, strings));
  }

  @Benchmark
  public long[] dictionaryIds() {
    return read(RunLengthDecoder.ofIds(ids.copy(), dictionary));
  }

  private static ValueDecoder plain(PrimitiveTypeName type, ByteCursor page) {
    return new ValueDecoders(Types.required(type).named("column"), new long[Batch.MAX_ROWS])
        .create(Encoding.PLAIN, page.copy());
  }

  private long[] read(ValueDecoder decoder) {
    for (int from = 0; from < ROWS; from += values.length) {
      decoder.read(from, values, 0, values.length);
    }
    return values;
  }

  private static ByteCursor page(BytesInput encoded) {
    int size = Math.toIntExact(encoded.size());
    byte[] bytes = Buffers.allocate(size);
    try {
      encoded.toInputStream().readNBytes(bytes, 0, size);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return new ByteCursor(bytes, 0, size);
  }
}
