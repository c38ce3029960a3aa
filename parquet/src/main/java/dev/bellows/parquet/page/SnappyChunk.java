package dev.bellows.parquet.page;

import dev.bellows.kernel.device.Chunk;
import dev.bellows.kernel.device.Page;
import dev.bellows.kernel.device.ValueFormat;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.values.ValuesWriter;
import org.apache.parquet.column.values.plain.PlainValuesWriter;
import org.apache.parquet.column.values.rle.RunLengthBitPackingHybridEncoder;
import org.apache.parquet.io.api.Binary;
import org.jspecify.annotations.Nullable;
import org.xerial.snappy.Snappy;

/** A chunk that is made in memory by parquet-java's encoders, for checking and timing a device. */
public record SnappyChunk(@Override ValueFormat format, List<Body> bodies) implements Chunk {
  public static final ValueFormat LONGS =
      new ValueFormat(ValueFormat.Reading.SIGNED, Long.BYTES, Long.SIZE);
  public static final ValueFormat STRINGS = new ValueFormat(ValueFormat.Reading.BYTES, 0, 0);

  private static final int SLAB = 1 << 10;

  /** A compressed page. */
  @SuppressWarnings("ArrayRecordComponent")
  public record Body(
      Page.Encoding encoding, int count, int levelsSize, byte[] compressed, int size) {
    /** A level is 0 for a null, and 1 for a value. A required column has none. */
    public static Body of(
        Page.Encoding encoding, int count, @Nullable IntStream levels, BytesInput values) {
      try {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        if (levels != null) {
          BytesInput runs = runs(levels, 1);
          BytesInput.concat(BytesInput.fromInt((int) runs.size()), runs).writeAllTo(bytes);
        }
        values.writeAllTo(bytes);
        int levelsSize = levels == null ? Page.NO_LEVELS : Page.PREFIXED_LEVELS;
        return new Body(
            encoding, count, levelsSize, Snappy.compress(bytes.toByteArray()), bytes.size());
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  public static BytesInput plain(LongStream values) {
    ValuesWriter writer = newPlain();
    values.forEachOrdered(writer::writeLong);
    return writer.getBytes();
  }

  public static BytesInput plain(List<byte[]> values) {
    ValuesWriter writer = newPlain();
    values.forEach(value -> writer.writeBytes(Binary.fromConstantByteArray(value)));
    return writer.getBytes();
  }

  public static BytesInput ids(IntStream ids, int entries) {
    int bits = BytesUtils.getWidthFromMaxInt(entries - 1);
    return BytesInput.concat(BytesInput.from(new byte[] {(byte) bits}), runs(ids, bits));
  }

  @Override
  public long size() {
    return bodies.stream().mapToLong(body -> body.compressed.length).sum();
  }

  @Override
  public List<Page> upload(Destination destination) throws IOException {
    List<Page> pages = new ArrayList<>();
    long offset = 0;
    for (Body body : bodies) {
      int size = destination.put(offset, body.compressed, 0, body.compressed.length).size();
      pages.add(
          new Page(
              body.encoding,
              body.count,
              body.levelsSize,
              List.of(new Page.Part(offset, size, true, body.size))));
      offset += size;
    }
    return pages;
  }

  private static ValuesWriter newPlain() {
    return new PlainValuesWriter(SLAB, SLAB, HeapByteBufferAllocator.getInstance());
  }

  private static BytesInput runs(IntStream numbers, int bits) {
    RunLengthBitPackingHybridEncoder runs =
        new RunLengthBitPackingHybridEncoder(
            bits, SLAB, SLAB, HeapByteBufferAllocator.getInstance());
    try {
      for (int number : numbers.toArray()) {
        runs.writeInt(number);
      }
      return runs.toBytes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
