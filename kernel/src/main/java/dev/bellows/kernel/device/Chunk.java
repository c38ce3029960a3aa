package dev.bellows.kernel.device;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;

/** A Parquet column chunk, on its way to a device with its values still encoded. */
public interface Chunk {
  ValueFormat format();

  /** The most bytes that {@link #upload} may use. */
  long size();

  /** Returns the pages that it sent, in order. */
  List<Page> upload(Destination destination) throws IOException;

  /** Room on the device for a chunk. */
  interface Destination {
    /** The most bytes that {@link #put} takes at once. */
    int WINDOW = 1 << 20;

    /** Has a host buffer of this size filled, and then sends it. */
    void put(long offset, int size, Filler filler) throws IOException;

    /** Sends any number of bytes. */
    default Page.Part put(long offset, byte[] bytes, int start, int size) throws IOException {
      for (int done = 0; done < size; done += WINDOW) {
        int from = start + done;
        put(
            offset + done,
            Math.min(WINDOW, size - done),
            to -> to.put(bytes, from, to.remaining()));
      }
      return Page.Part.plain(offset, size);
    }
  }

  /** May also read the buffer, but must not keep it. */
  interface Filler {
    void fill(ByteBuffer buffer) throws IOException;
  }
}
