package dev.bellows.parquet.input;

import dev.bellows.kernel.function.Memory;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.zip.CRC32;
import org.apache.hadoop.fs.ChecksumException;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** Hadoop's {@code .crc} file: ["crc\0"][block size:32][CRC-32 of each block], big-endian. */
final class ChecksumFile implements Closeable {
  private static final int MAGIC = 0x63726300;
  private static final int HEADER_SIZE = 8;

  private final Path dataPath;
  private final FSDataInputStream stream;
  private final int blockSize;
  private final CRC32 checksum = new CRC32();
  private byte[] expected = {};

  private ChecksumFile(Path dataPath, FSDataInputStream stream, int blockSize) {
    this.dataPath = dataPath;
    this.stream = stream;
    this.blockSize = blockSize;
  }

  /** Returns null if the header is unusual, which leaves Hadoop to decide what that means. */
  static @Nullable ChecksumFile open(LocalFileSystem fileSystem, Path dataPath) throws IOException {
    Path path = fileSystem.getChecksumFile(dataPath);
    FSDataInputStream stream = fileSystem.getRawFileSystem().open(path);
    int blockSize = readBlockSize(stream);
    if (blockSize > 0 && blockSize <= FileInput.LARGEST_ALIGNMENT) {
      return new ChecksumFile(dataPath, stream, blockSize);
    }
    stream.close();
    return null;
  }

  private static int readBlockSize(FSDataInputStream stream) {
    try {
      return stream.readInt() == MAGIC ? stream.readInt() : 0;
    } catch (IOException e) {
      return 0;
    }
  }

  int blockSize() {
    return blockSize;
  }

  /** Checks whole blocks that were read from {@code position}; the file's last may be short. */
  void verify(long position, ByteBuffer bytes) throws IOException {
    int offset = bytes.position();
    int count = bytes.remaining();
    int blocks = (count - 1) / blockSize + 1;
    readExpected(position / blockSize, blocks);
    for (int block = 0; block < blocks; block++) {
      int start = block * blockSize;
      checksum.reset();
      checksum.update(bytes.limit(offset + Math.min(start + blockSize, count)));
      int stored = Integer.reverseBytes(Memory.readInt(expected, block * Integer.BYTES));
      if ((int) checksum.getValue() != stored) {
        long at = position + start;
        throw new ChecksumException("Checksum error: " + dataPath + " at " + at, at);
      }
    }
  }

  private void readExpected(long firstBlock, int blocks) throws IOException {
    int size = Math.multiplyExact(blocks, Integer.BYTES);
    expected = Buffers.atLeast(expected, size);
    stream.readFully(HEADER_SIZE + firstBlock * Integer.BYTES, expected, 0, size);
  }

  @Override
  public void close() throws IOException {
    stream.close();
  }
}
