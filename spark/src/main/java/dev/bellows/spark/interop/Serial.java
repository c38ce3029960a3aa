package dev.bellows.spark.interop;

import org.apache.spark.util.Utils;

/**
 * Our objects as bytes, for the channels of Spark's that cannot load our classes or may not know
 * them.
 */
public final class Serial {
  private Serial() {}

  public static byte[] write(Object value) {
    return Utils.serialize(value);
  }

  @SuppressWarnings("TypeParameterUnusedInFormals")
  public static <T> T read(byte[] bytes) {
    return Utils.deserialize(bytes, Serial.class.getClassLoader());
  }
}
