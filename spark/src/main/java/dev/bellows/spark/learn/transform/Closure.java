package dev.bellows.spark.learn.transform;

import java.lang.invoke.SerializedLambda;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Where a function literal of Spark's was written, and what it holds. */
record Closure(String owner, String method, List<@Nullable Object> captured) {
  static Optional<Closure> of(Object function) {
    Class<?> type = function.getClass();
    if (!type.isSynthetic() || !type.getName().startsWith("org.apache.spark.")) {
      return Optional.empty();
    }
    try {
      Method describe = type.getDeclaredMethod("writeReplace");
      describe.setAccessible(true);
      SerializedLambda lambda = (SerializedLambda) describe.invoke(function);
      return Optional.of(
          new Closure(
              lambda.getImplClass().replace('/', '.'),
              lambda.getImplMethodName(),
              IntStream.range(0, lambda.getCapturedArgCount())
                  .mapToObj(lambda::getCapturedArg)
                  .toList()));
    } catch (ReflectiveOperationException notSerializable) {
      return Optional.empty();
    }
  }

  /** Whether it holds objects of just these classes, and of no subclass, in this order. */
  boolean holds(Class<?>... types) {
    return captured.stream()
        .map(value -> value == null ? Void.class : value.getClass())
        .toList()
        .equals(List.of(types));
  }

  <T> T held(int index, Class<T> type) {
    return type.cast(Objects.requireNonNull(captured.get(index)));
  }
}
