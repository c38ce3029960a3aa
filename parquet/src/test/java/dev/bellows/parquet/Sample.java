package dev.bellows.parquet;

import dev.bellows.kernel.column.Type;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Random;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.io.api.RecordConsumer;

/** A kind of column: how to draw a value, how to store it, and how to ask for it back. */
enum Sample {
  BOOLEAN("boolean", Type.INT32, Conversion.NONE),
  INT("int32", Type.INT32, Conversion.NONE),
  BYTE("int32", Type.INT32, Conversion.TO_BYTE),
  UNSIGNED_INT("int32", Type.INT64, Conversion.FROM_UNSIGNED_INT),
  LONG("int64", Type.INT64, Conversion.NONE),
  MILLIS("int64", Type.INT64, Conversion.MILLIS_TO_MICROS),
  INT96("int96", Type.INT64, Conversion.INT96_TO_MICROS),
  FLOAT("float", Type.FLOAT32, Conversion.FROM_FLOAT),
  DOUBLE("double", Type.FLOAT64, Conversion.NONE),
  STRING("binary", Type.BYTES, Conversion.NONE),
  FIXED_STRING("fixed_len_byte_array(5)", Type.BYTES, Conversion.NONE),
  FIXED_DECIMAL("fixed_len_byte_array(7)", Type.INT64, Conversion.FROM_BINARY_DECIMAL),
  WIDE_FIXED_DECIMAL("fixed_len_byte_array(16)", Type.WIDE_DECIMAL, Conversion.FROM_BINARY_DECIMAL),
  WIDE_BINARY_DECIMAL("binary", Type.WIDE_DECIMAL, Conversion.FROM_BINARY_DECIMAL);

  private static final long MICROS_IN_DAY = 86_400_000_000L;

  final String storedType;
  private final Type type;
  private final Conversion conversion;

  Sample(String storedType, Type type, Conversion conversion) {
    this.storedType = storedType;
    this.type = type;
    this.conversion = conversion;
  }

  ColumnRequest request() {
    return new ColumnRequest.Stored(type, name(), conversion, 38);
  }

  /**
   * Draws the value that the reader should give: a word, a wide decimal, or bytes in hexadecimal.
   * Numbers have at most {@code bits} bits, so that every packed width comes up.
   */
  Object draw(Random random, int bits) {
    long number = random.nextLong() >> (Long.SIZE - bits);
    return switch (this) {
      case BOOLEAN -> number & 1;
      case INT -> (long) (int) number;
      case BYTE -> (long) (byte) number;
      case UNSIGNED_INT -> number & 0xFFFF_FFFFL;
      case LONG -> number;
      case DOUBLE -> Double.doubleToLongBits(Double.longBitsToDouble(number));
      case MILLIS -> (number >> 10) * 1000;
      case INT96, FIXED_DECIMAL -> number >> 8;
      case FLOAT -> Double.doubleToLongBits((float) number / 3);
      case STRING -> hexadecimal(random, random.nextInt(bits / 2 + 1));
      case FIXED_STRING -> hexadecimal(random, 5);
      case WIDE_FIXED_DECIMAL, WIDE_BINARY_DECIMAL ->
          new BigInteger(bits * 2 - 2, random).multiply(BigInteger.valueOf(number >> 63 | 1));
    };
  }

  /** From a small alphabet, so that neighbours share prefixes. */
  private static String hexadecimal(Random random, int length) {
    StringBuilder digits = new StringBuilder();
    for (int i = 0; i < length; i++) {
      digits.append(random.nextInt(3) == 0 ? "e9" : "61");
    }
    return digits.toString();
  }

  void write(Object value, RecordConsumer out) {
    long word = value instanceof Long number ? number : 0;
    switch (this) {
      case BOOLEAN -> out.addBoolean(word == 1);
      case INT, UNSIGNED_INT -> out.addInteger((int) word);
      case BYTE -> out.addInteger((int) word & 0xFF);
      case LONG -> out.addLong(word);
      case MILLIS -> out.addLong(word / 1000);
      case FLOAT -> out.addFloat((float) Double.longBitsToDouble(word));
      case DOUBLE -> out.addDouble(Double.longBitsToDouble(word));
      case INT96 -> writeBytes(int96(word), out);
      case STRING, FIXED_STRING -> writeBytes(HexFormat.of().parseHex((String) value), out);
      case FIXED_DECIMAL -> writeBytes(signExtend(BigInteger.valueOf(word), 7), out);
      case WIDE_FIXED_DECIMAL -> writeBytes(signExtend((BigInteger) value, 16), out);
      case WIDE_BINARY_DECIMAL -> writeBytes(((BigInteger) value).toByteArray(), out);
    }
  }

  private static void writeBytes(byte[] bytes, RecordConsumer out) {
    out.addBinary(Binary.fromConstantByteArray(bytes));
  }

  private static byte[] int96(long micros) {
    return ByteBuffer.allocate(12)
        .order(ByteOrder.LITTLE_ENDIAN)
        .putLong(Math.floorMod(micros, MICROS_IN_DAY) * 1000 + 999)
        .putInt((int) Math.floorDiv(micros, MICROS_IN_DAY) + 2_440_588)
        .array();
  }

  private static byte[] signExtend(BigInteger value, int size) {
    byte[] shortest = value.toByteArray();
    byte[] bytes = new byte[size];
    Arrays.fill(bytes, (byte) (value.signum() >> 1));
    System.arraycopy(shortest, 0, bytes, size - shortest.length, shortest.length);
    return bytes;
  }
}
