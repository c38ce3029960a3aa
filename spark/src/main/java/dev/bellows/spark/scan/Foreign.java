package dev.bellows.spark.scan;

import java.lang.reflect.Method;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.lang3.reflect.MethodUtils;
import org.jspecify.annotations.Nullable;

/**
 * An object of a table format's library, which is not on our class path. A call that its version
 * lacks throws {@link IllegalStateException}.
 */
record Foreign(@Nullable Object value) {
  /** A table may have very many files, and each takes some calls. */
  private static final ClassValue<Map<String, Method>> METHODS =
      new ClassValue<>() {
        @Override
        protected Map<String, Method> computeValue(Class<?> type) {
          return new ConcurrentHashMap<>();
        }
      };

  Foreign call(String name) {
    Class<?> type = Objects.requireNonNull(value).getClass();
    try {
      return new Foreign(
          METHODS.get(type).computeIfAbsent(name, key -> find(type, key)).invoke(value));
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  boolean isA(String className) {
    return value != null && value.getClass().getName().equals(className);
  }

  /** Of a collection, or a map's values. */
  List<Foreign> items() {
    Collection<?> all =
        value instanceof Map<?, ?> map
            ? map.values()
            : (Collection<?>) Objects.requireNonNull(value);
    return all.stream().map(Foreign::new).toList();
  }

  String text() {
    return String.valueOf(value);
  }

  private static Method find(Class<?> type, String name) {
    Method method = MethodUtils.getMatchingMethod(type, name);
    if (method == null || !method.trySetAccessible()) {
      throw new IllegalStateException(type + " has no " + name);
    }
    return method;
  }
}
