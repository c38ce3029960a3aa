package dev.bellows.parquet.encoding;

import dev.bellows.parquet.input.Buffers;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.io.ParquetDecodingException;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;

/** Chooses the decoder for each page of one column. */
public final class ValueDecoders {
  private static final int INT96_SIZE = 12;

  private final PrimitiveType type;
  private final long[] scratch;
  private final ByteStrings rebuiltStrings = new ByteStrings();
  private byte[] interleaved = Buffers.allocate(0);

  /** The scratch array holds a batch, and may be overwritten between calls to a decoder. */
  public ValueDecoders(PrimitiveType type, long[] scratch) {
    this.type = type;
    this.scratch = scratch;
  }

  public static boolean usesDictionary(Encoding encoding) {
    return encoding == Encoding.PLAIN_DICTIONARY || encoding == Encoding.RLE_DICTIONARY;
  }

  /** Whether values of this type, in this encoding, can be decoded without a dictionary. */
  public static boolean supports(PrimitiveTypeName type, Encoding encoding) {
    return switch (encoding) {
      case PLAIN -> true;
      case RLE -> type == PrimitiveTypeName.BOOLEAN;
      case BYTE_STREAM_SPLIT ->
          type != PrimitiveTypeName.BOOLEAN
              && type != PrimitiveTypeName.BINARY
              && type != PrimitiveTypeName.INT96;
      case DELTA_BINARY_PACKED ->
          type == PrimitiveTypeName.INT32 || type == PrimitiveTypeName.INT64;
      case DELTA_LENGTH_BYTE_ARRAY -> type == PrimitiveTypeName.BINARY;
      case DELTA_BYTE_ARRAY ->
          type == PrimitiveTypeName.BINARY || type == PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY;
      default -> false;
    };
  }

  public ValueDecoder create(Encoding encoding, ByteCursor data) {
    if (!supports(type.getPrimitiveTypeName(), encoding)) {
      throw new ParquetDecodingException("Cannot decode " + encoding + " in " + type);
    }
    return switch (encoding) {
      case RLE -> RunLengthDecoder.ofBits(data.split(data.readInt()));
      case DELTA_BINARY_PACKED -> new DeltaIntegerDecoder(data, integerBits(), scratch);
      case DELTA_LENGTH_BYTE_ARRAY -> new DeltaLengthDecoder(data, scratch);
      case DELTA_BYTE_ARRAY -> new DeltaPrefixDecoder(data, scratch, rebuiltStrings);
      case BYTE_STREAM_SPLIT -> plain(interleave(data, widthOf(type)));
      default -> plain(data);
    };
  }

  /** The bytes of a plain value; 0 for a boolean or a string. */
  public static int widthOf(PrimitiveType type) {
    return switch (type.getPrimitiveTypeName()) {
      case BOOLEAN, BINARY -> 0;
      case INT32, FLOAT -> Integer.BYTES;
      case INT64, DOUBLE -> Long.BYTES;
      case INT96 -> INT96_SIZE;
      case FIXED_LEN_BYTE_ARRAY -> type.getTypeLength();
    };
  }

  /** Such a page has the first byte of every value, then the second, and so on. */
  private ByteCursor interleave(ByteCursor streams, int width) {
    int count = streams.remaining() / width;
    if (count * width != streams.remaining()) {
      throw new ParquetDecodingException("A page's streams differ in length");
    }
    interleaved = Buffers.atLeast(interleaved, streams.remaining());
    for (int part = 0; part < width; part++) {
      int start = streams.position() + part * count;
      for (int i = 0; i < count; i++) {
        interleaved[i * width + part] = streams.bytes()[start + i];
      }
    }
    return new ByteCursor(interleaved, 0, streams.remaining());
  }

  private int integerBits() {
    return type.getPrimitiveTypeName() == PrimitiveTypeName.INT32 ? Integer.SIZE : Long.SIZE;
  }

  private ValueDecoder plain(ByteCursor data) {
    return switch (type.getPrimitiveTypeName()) {
      case BOOLEAN -> new FixedWidthDecoder.Booleans(data);
      case INT32, FLOAT -> new FixedWidthDecoder.Ints(data);
      case INT64, DOUBLE -> new FixedWidthDecoder.Longs(data);
      case INT96 -> new FixedWidthDecoder.Binaries(data, INT96_SIZE);
      case FIXED_LEN_BYTE_ARRAY -> new FixedWidthDecoder.Binaries(data, type.getTypeLength());
      case BINARY -> new PlainBinaryDecoder(data, scratch);
    };
  }
}
