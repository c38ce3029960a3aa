package dev.bellows.learn.kmeans;

import dev.bellows.learn.linear.Instances;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.WeakHashMap;

/**
 * What is known of a block's rows. It is kept beside the cached block for as long as that stays in
 * memory, and is only ever a shortcut.
 */
final class Memo<T> {
  private final Map<double[], T> kept = Collections.synchronizedMap(new WeakHashMap<>());

  /** Until it is put back, another attempt at the task starts afresh. */
  Optional<T> take(Instances block) {
    return Optional.ofNullable(kept.remove(block.values()));
  }

  void put(Instances block, T known) {
    kept.put(block.values(), known);
  }
}
