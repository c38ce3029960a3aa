package dev.bellows.cuda.translate;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.Map;
import java.util.StringJoiner;

/** A static final array of integers, which a row function must never change. */
record Table(String elementType, Object elements) {
  private static final Map<Class<?>, String> ELEMENT_TYPES =
      Map.of(byte[].class, "i8", short[].class, "i16", int[].class, "i32", long[].class, "i64");

  static Table read(String owner, String name) {
    try {
      Field field = Class.forName(owner.replace('/', '.')).getDeclaredField(name);
      String type = ELEMENT_TYPES.get(field.getType());
      if (type == null || !Modifier.isFinal(field.getModifiers()) || !field.trySetAccessible()) {
        throw new UntranslatableException(field + " is not a constant or a table of integers");
      }
      return new Table(type, field.get(null));
    } catch (ReflectiveOperationException e) {
      throw new UntranslatableException("cannot read " + owner + "." + name + ": " + e);
    }
  }

  String definition(String name) {
    StringJoiner values = new StringJoiner(", ").setEmptyValue("0");
    for (int i = 0; i < Array.getLength(elements); i++) {
      values.add(Operations.literal(Array.getLong(elements, i)));
    }
    return "%n__device__ const %s %s[] = {%s};%n".formatted(elementType, name, values);
  }

  String reference(String name) {
    return "Array{(void*)" + name + ", " + Array.getLength(elements) + "}";
  }
}
