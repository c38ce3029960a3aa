package dev.bellows.parquet.input;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** Random access to a file's bytes, for one thread. */
public interface FileInput extends Closeable {
  int LARGEST_ALIGNMENT = 64 << 10;

  /** Opens the file by the fastest route that keeps its file system's integrity checks. */
  static FileInput open(Path path, Configuration configuration, long length) throws IOException {
    FileSystem fileSystem = path.getFileSystem(configuration);
    FileInput local = LocalInput.open(fileSystem, path, length);
    return local != null ? local : new StreamInput(fileSystem.open(path), length);
  }

  long length();

  /** Every read starts at a multiple of this, and ends at one or at the end of the file. */
  int alignment();

  /** How many bytes are worth fetching at once, when this many columns take turns to read. */
  int readAhead(int columns);

  void read(long position, byte[] target, int offset, int count) throws IOException;

  /** Fills what is left of the buffer, and leaves its position alone. */
  default void read(long position, ByteBuffer target) throws IOException {
    byte[] bytes = new byte[target.remaining()];
    read(position, bytes, 0, bytes.length);
    target.put(target.position(), bytes);
  }
}
