package dev.bellows.parquet.encoding;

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
      default -> plain(data);
    };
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
