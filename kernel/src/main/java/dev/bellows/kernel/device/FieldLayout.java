package dev.bellows.kernel.device;

import dev.bellows.kernel.column.Type;

/** How a value lies in one of Spark's unsafe rows, and which column type holds it. */
public enum FieldLayout {
  BOOLEAN(Type.INT32),
  BYTE(Type.INT32),
  SHORT(Type.INT32),
  INT(Type.INT32),
  LONG(Type.INT64),
  FLOAT(Type.FLOAT32),
  DOUBLE(Type.FLOAT64),
  WIDE_DECIMAL(Type.WIDE_DECIMAL),
  /** Strings and binaries; also nested values, carried as the bytes that an unsafe row gives. */
  BYTES(Type.BYTES);

  public final Type type;

  FieldLayout(Type type) {
    this.type = type;
  }

  /** The bytes of its slot in an unsafe array. */
  public int elementSize() {
    return switch (this) {
      case BOOLEAN, BYTE -> 1;
      case SHORT -> 2;
      case INT, FLOAT -> 4;
      default -> 8;
    };
  }
}
