package dev.bellows.engine.block;

import dev.bellows.engine.task.ByteBoundedOperator;
import dev.bellows.engine.task.Operator;
import dev.bellows.engine.task.Operators;
import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.column.Type;
import dev.bellows.kernel.function.Memory;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Streams of blocks, each after its 4-byte length. */
public final class Blocks {
  private Blocks() {}

  public static List<byte[]> encodeAll(Operator input) {
    return collect(encoding(input));
  }

  /** Ends with null. */
  public static Supplier<byte @Nullable []> encoding(Operator input) {
    BlockEncoder encoder = new BlockEncoder();
    Operator bounded = new ByteBoundedOperator(input);
    return () -> {
      Batch batch = bounded.next();
      return batch == null ? null : encoder.encode(batch);
    };
  }

  public static List<byte[]> collect(Supplier<byte @Nullable []> source) {
    List<byte[]> blocks = new ArrayList<>();
    for (byte[] block = source.get(); block != null; block = source.get()) {
      blocks.add(block);
    }
    return blocks;
  }

  public static Batch decodeTable(List<byte[]> blocks, List<Type> types) {
    return Operators.collect(new BlockDecoder(types).decodeAll(blocks.iterator()), types).view();
  }

  public static void write(byte[] block, OutputStream stream) throws IOException {
    byte[] length = new byte[4];
    Memory.writeInt(length, 0, block.length);
    stream.write(length);
    stream.write(block);
  }

  /** Null at the stream's end. */
  public static byte @Nullable [] read(InputStream stream) throws IOException {
    byte[] header = stream.readNBytes(4);
    if (header.length == 0) {
      return null;
    }
    int length = header.length == 4 ? Memory.readInt(header, 0) : -1;
    if (length < 0) {
      throw new IOException("A block of columns has no valid length");
    }
    // A corrupt length must not be allocated, so a large block grows as its bytes arrive.
    byte[] block = new byte[Math.min(length, 1 << 22)];
    int filled = stream.readNBytes(block, 0, block.length);
    while (filled == block.length && filled < length) {
      block = Arrays.copyOf(block, (int) Math.min(length, 2L * filled));
      filled += stream.readNBytes(block, filled, block.length - filled);
    }
    if (filled < length) {
      throw new IOException("A block of columns ends early");
    }
    return block;
  }
}
