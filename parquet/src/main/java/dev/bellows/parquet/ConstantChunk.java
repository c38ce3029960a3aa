package dev.bellows.parquet;

import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.Slices;
import dev.bellows.kernel.column.Type;
import dev.bellows.kernel.device.Chunk;
import dev.bellows.kernel.device.Page;
import dev.bellows.kernel.device.ValueFormat;
import dev.bellows.kernel.function.Memory;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One value for many rows, as a partition's column or a missing one has, written as pages. */
@SuppressWarnings("ArrayRecordComponent")
public record ConstantChunk(@Override ValueFormat format, byte @Nullable [] entry, int rows)
    implements Chunk {
  private static final int MOST_DIGITS = 38;
  private static final int PAGE_ROWS = 1 << 13;

  /** A run of a page's worth of zeros. Its last byte alone is a page of ids that have no bits. */
  private static final byte[] ZEROS = {(byte) 0x80, (byte) 0x80, 1, 0};

  /** Repeats a column's first row. */
  public static Chunk of(Column value, int rows) {
    if (value.type == Type.BYTES) {
      ValueFormat format = new ValueFormat(ValueFormat.Reading.BYTES, 0, 0);
      return new ConstantChunk(format, value.isNull(0) ? null : withLength(value), rows);
    }
    byte[] bigEndian =
        ByteBuffer.allocate(16).putLong(value.highWord(0)).putLong(value.values[0]).array();
    ValueFormat format =
        new ValueFormat(ValueFormat.Reading.DECIMAL, bigEndian.length, MOST_DIGITS);
    return new ConstantChunk(format, value.isNull(0) ? null : bigEndian, rows);
  }

  private static byte[] withLength(Column value) {
    long slice = value.slice(0);
    byte[] entry = new byte[Integer.BYTES + Slices.length(slice)];
    Memory.writeInt(entry, 0, Slices.length(slice));
    System.arraycopy(value.bytes, Slices.start(slice), entry, Integer.BYTES, Slices.length(slice));
    return entry;
  }

  @Override
  public long size() {
    return ZEROS.length + (entry == null ? 0L : entry.length);
  }

  @Override
  public List<Page> upload(Destination destination) throws IOException {
    List<Page> pages = new ArrayList<>();
    Page.Part zeros = destination.put(0, ZEROS, 0, ZEROS.length);
    if (entry != null) {
      Page.Part stored = destination.put(ZEROS.length, entry, 0, entry.length);
      pages.add(new Page(Page.Encoding.DICTIONARY, 1, Page.NO_LEVELS, List.of(stored)));
    }
    List<Page.Part> parts = List.of(entry == null ? zeros : Page.Part.plain(ZEROS.length - 1, 1));
    int levels = entry == null ? ZEROS.length : Page.NO_LEVELS;
    for (int done = 0; done < rows; done += PAGE_ROWS) {
      pages.add(new Page(Page.Encoding.IDS, Math.min(PAGE_ROWS, rows - done), levels, parts));
    }
    return pages;
  }
}
