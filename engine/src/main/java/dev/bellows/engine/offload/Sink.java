package dev.bellows.engine.offload;

import dev.bellows.engine.task.Operator;
import dev.bellows.kernel.device.Table;
import dev.bellows.kernel.device.Work;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.LongPredicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** How a flow's rows leave it, as items of some kind. A supplier ends with null. */
public interface Sink<T> {
  Supplier<@Nullable T> onCpu(Operator rows);

  /** Brings the whole table to the host before it returns. */
  Supplier<@Nullable T> onDevice(Work work, Table table, LongPredicate mayHold);

  Cost cost(int columns);

  static <T> Supplier<@Nullable T> drain(List<T> items) {
    Deque<T> left = new ArrayDeque<>(items);
    return left::poll;
  }

  /** Opens each part when the one before it has ended, until there is none. */
  static <T> Supplier<@Nullable T> concatenate(Supplier<@Nullable Supplier<@Nullable T>> parts) {
    return new Supplier<>() {
      private @Nullable Supplier<@Nullable T> current = () -> null;

      @Override
      public @Nullable T get() {
        while (current != null) {
          T item = current.get();
          if (item != null) {
            return item;
          }
          current = parts.get();
        }
        return null;
      }
    };
  }
}
