package dev.bellows.engine.offload;

import dev.bellows.engine.block.BlockDecoder;
import dev.bellows.engine.block.BlockEncoder;
import dev.bellows.engine.task.Operator;
import dev.bellows.engine.task.Operators;
import dev.bellows.kernel.column.Type;
import dev.bellows.kernel.device.Table;
import dev.bellows.kernel.device.Work;
import java.util.List;
import java.util.function.LongConsumer;

/** Encoded blocks, some of whose columns are wanted. */
@SuppressWarnings("ArrayRecordComponent")
public record BlockParcel(List<byte[]> blocks, List<Type> types, int[] wanted) implements Parcel {
  /** Byte strings are not told from the rest, so the whole block counts once more. */
  static Size sizeOf(byte[] block, int columns) {
    long rows = BlockDecoder.rows(block);
    return new Size(rows, 8 * rows * columns + flatBytes(block));
  }

  static long flatBytes(byte[] block) {
    return block.length + BlockDecoder.savedBytes(block);
  }

  @Override
  public Size size() {
    return blocks.stream().map(block -> sizeOf(block, wanted.length)).reduce(Size.ZERO, Size::plus);
  }

  @Override
  public Table load(Work work) {
    BlockDecoder decoder = new BlockDecoder(types);
    BlockEncoder encoder = new BlockEncoder();
    List<byte[]> flat =
        blocks.stream()
            .map(
                block ->
                    BlockDecoder.savedBytes(block) == 0
                        ? block
                        : encoder.encodeFlat(decoder.decode(block)))
            .toList();
    return work.decodeBlocks(flat, types, wanted);
  }

  @Override
  public Operator open(LongConsumer countRead) {
    return Operators.counted(
        new BlockDecoder(types, wanted).decodeAll(blocks.iterator()), countRead);
  }

  @Override
  public List<Parcel> halves() {
    return Parcel.halve(blocks, half -> new BlockParcel(half, types, wanted));
  }
}
