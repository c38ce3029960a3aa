package dev.bellows.parquet.input;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;

/** A buffer that slides along a file. It lends out its own array, so that nothing is copied. */
public final class ByteWindow extends InputStream {
  /** Fetched beyond a large request, so that the next page's header needs no read of its own. */
  private static final int HEADER_ALLOWANCE = 256;

  private final FileInput input;
  private final int readAhead;
  private byte[] bytes = Buffers.allocate(0);
  private long start;
  private long end;
  private long position;
  private long readAheadEnd;

  public ByteWindow(FileInput input, int readAhead) {
    this.input = input;
    this.readAhead = readAhead;
  }

  /** Moves to {@code from}. Bytes past {@code to} are fetched only if they are asked for. */
  public void moveTo(long from, long to) {
    position = from;
    readAheadEnd = to;
  }

  public long position() {
    return position;
  }

  /** Holds what {@link #take} last returned, until the next call. */
  public byte[] bytes() {
    return bytes;
  }

  /** Consumes {@code count} bytes, and returns where they lie in {@link #bytes}. */
  public int take(int count) throws IOException {
    if (position < 0 || count < 0 || count > input.length() - position) {
      throw new EOFException(count + " bytes at offset " + position + " lie outside the file");
    }
    if (position < start || position + count > end) {
      slide(position + count);
    }
    position += count;
    return (int) (position - count - start);
  }

  private void slide(long neededEnd) throws IOException {
    long hopedEnd = Math.max(neededEnd + HEADER_ALLOWANCE, position + readAhead);
    long wantedEnd = Math.max(neededEnd, Math.min(hopedEnd, readAheadEnd));
    long newStart = position - position % input.alignment();
    long newEnd =
        Math.min(input.length(), wantedEnd + Math.floorMod(-wantedEnd, input.alignment()));
    int size = Math.toIntExact(newEnd - newStart);
    byte[] target = Buffers.atLeast(bytes, size);
    int kept = newStart >= start && newStart < end ? (int) (end - newStart) : 0;
    if (kept > 0) {
      System.arraycopy(bytes, (int) (newStart - start), target, 0, kept);
    }
    if (kept < size) {
      input.read(newStart + kept, target, kept, size - kept);
    }
    bytes = target;
    start = newStart;
    end = newEnd;
  }

  @Override
  public int read() throws IOException {
    int offset = take(1);
    return bytes[offset] & 0xFF;
  }

  @Override
  public int read(byte[] target, int targetOffset, int count) throws IOException {
    int offset = take(count);
    System.arraycopy(bytes, offset, target, targetOffset, count);
    return count;
  }
}
