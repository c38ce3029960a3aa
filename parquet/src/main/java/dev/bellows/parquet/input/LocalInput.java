package dev.bellows.parquet.input;

import java.io.EOFException;
import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.Set;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** A local file, read in large positioned reads and checked against its {@code .crc} file. */
final class LocalInput implements FileInput {
  private static final int READ_AHEAD = 32 << 10;

  /** Any other subclass may change what a read returns. Hive's changes only paths and renames. */
  private static final Set<String> PLAIN_FILE_SYSTEMS =
      Set.of(LocalFileSystem.class.getName(), "org.apache.hadoop.hive.ql.io.ProxyLocalFileSystem");

  private final File file;
  private final FSDataInputStream data;
  private final long length;
  private final @Nullable ChecksumFile checksums;
  private @Nullable FileChannel channel;

  private LocalInput(
      File file, FSDataInputStream data, long length, @Nullable ChecksumFile checksums) {
    this.file = file;
    this.data = data;
    this.length = length;
    this.checksums = checksums;
  }

  /** Returns null if the file has to be read through its file system's own stream. */
  static @Nullable LocalInput open(FileSystem fileSystem, Path path, long length)
      throws IOException {
    if (!(fileSystem instanceof LocalFileSystem local)
        || !PLAIN_FILE_SYSTEMS.contains(local.getClass().getName())) {
      return null;
    }
    ChecksumFile checksums = null;
    if (local.getVerifyChecksum() && local.pathToFile(local.getChecksumFile(path)).exists()) {
      checksums = ChecksumFile.open(local, path);
      if (checksums == null) {
        return null;
      }
    }
    try {
      return new LocalInput(
          local.pathToFile(path), local.getRawFileSystem().open(path), length, checksums);
    } catch (IOException e) {
      if (checksums != null) {
        checksums.close();
      }
      throw e;
    }
  }

  @Override
  public long length() {
    return length;
  }

  @Override
  public int alignment() {
    return checksums == null ? 1 : checksums.blockSize();
  }

  @Override
  public int readAhead(int columns) {
    return READ_AHEAD;
  }

  @Override
  public void read(long position, byte[] target, int offset, int count) throws IOException {
    data.readFully(position, target, offset, count);
    if (checksums != null) {
      checksums.verify(position, ByteBuffer.wrap(target, offset, count));
    }
  }

  /** A channel fills a direct buffer with no copy in between. */
  @Override
  public void read(long position, ByteBuffer target) throws IOException {
    if (channel == null) {
      channel = FileChannel.open(file.toPath());
    }
    for (ByteBuffer left = target.slice(); left.hasRemaining(); ) {
      if (channel.read(left, position + left.position()) < 0) {
        throw new EOFException(file + " ends early");
      }
    }
    if (checksums != null) {
      checksums.verify(position, target.slice());
    }
  }

  @Override
  public void close() throws IOException {
    try (checksums;
        FileChannel opened = channel) {
      data.close();
    }
  }
}
