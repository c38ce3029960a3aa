package dev.bellows.parquet.input;

import java.io.IOException;
import org.apache.hadoop.fs.FSDataInputStream;

/** A file on any Hadoop file system, where a seek may cost a request over the network. */
record StreamInput(FSDataInputStream stream, long length) implements FileInput {
  private static final int BYTES_FOR_ALL_COLUMNS = 32 << 20;
  private static final int SMALLEST_READ = 256 << 10;
  private static final int LARGEST_READ = 8 << 20;

  @Override
  public int alignment() {
    return 1;
  }

  @Override
  public int readAhead(int columns) {
    return Math.max(SMALLEST_READ, Math.min(LARGEST_READ, BYTES_FOR_ALL_COLUMNS / columns));
  }

  @Override
  public void read(long position, byte[] target, int offset, int count) throws IOException {
    // A positioned read would seek back afterwards, or reopen the file, on many file systems.
    stream.seek(position);
    stream.readFully(target, offset, count);
  }

  @Override
  public void close() throws IOException {
    stream.close();
  }
}
