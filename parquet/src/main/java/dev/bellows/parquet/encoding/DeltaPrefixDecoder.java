package dev.bellows.parquet.encoding;

import dev.bellows.kernel.column.Slices;
import org.apache.parquet.io.ParquetDecodingException;

/** DELTA_BYTE_ARRAY: how many bytes each string shares with the one before, then the rest of it. */
final class DeltaPrefixDecoder extends SequentialDecoder {
  private final DeltaIntegerDecoder prefixes;
  private final DeltaLengthDecoder suffixes;
  private final long[] prefixLengths;
  private final ByteStrings strings;
  private long previous;

  DeltaPrefixDecoder(ByteCursor cursor, long[] scratch, ByteStrings strings) {
    super(scratch);
    this.prefixes = DeltaIntegerDecoder.splitFrom(cursor, scratch);
    this.suffixes = new DeltaLengthDecoder(cursor, scratch);
    this.prefixLengths = new long[scratch.length];
    this.strings = strings;
  }

  @Override
  void next(long[] out, int from, int to) {
    prefixes.next(prefixLengths, from, to);
    suffixes.next(out, from, to);
    strings.clear();
    previous = strings.append(strings.bytes(), previous);
    for (int i = from; i < to; i++) {
      int shared = (int) prefixLengths[i];
      if (shared < 0 || shared > Slices.length(previous)) {
        throw new ParquetDecodingException("A prefix is longer than the string that it is from");
      }
      long prefix = strings.append(strings.bytes(), Slices.of(Slices.start(previous), shared));
      long suffix = strings.append(suffixes.bytes(), out[i]);
      previous = Slices.of(Slices.start(prefix), shared + Slices.length(suffix));
      out[i] = previous;
    }
  }

  @Override
  public byte[] bytes() {
    return strings.bytes();
  }
}
