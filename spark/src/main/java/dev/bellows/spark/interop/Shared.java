package dev.bellows.spark.interop;

import java.io.Serializable;
import java.lang.ref.WeakReference;
import java.util.Collections;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.WeakHashMap;
import org.apache.spark.SparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.jspecify.annotations.Nullable;

/**
 * An object of ours that tasks read. It is broadcast as bytes, and decoded once in each executor.
 */
public final class Shared<T> implements Serializable, AutoCloseable {
  private static final long serialVersionUID = 1;

  /** An object lasts as long as Spark keeps its bytes in memory. */
  private static final Map<byte[], Object> DECODED = new WeakHashMap<>();

  /**
   * In local mode, tasks read the driver's own object, which lasts as long as the driver refers to
   * it.
   */
  private static final Map<UUID, WeakReference<Object>> LOCAL =
      Collections.synchronizedMap(new WeakHashMap<>());

  private final UUID id = UUID.randomUUID();
  private final @Nullable Broadcast<byte[]> bytes;
  private final transient @Nullable T own;

  private Shared(SparkContext context, T value, boolean direct) {
    bytes = direct ? null : context.broadcast(Serial.write(value), Scala.tag(byte[].class));
    own = direct ? value : null;
    if (direct) {
      LOCAL.put(id, new WeakReference<>(value));
    }
  }

  public static <T> Shared<T> of(SparkContext context, T value) {
    return new Shared<>(context, value, context.isLocal());
  }

  /** For one of many, which Spark may move to disk. */
  public static <T> Shared<T> spillable(SparkContext context, T value) {
    return new Shared<>(context, value, false);
  }

  @SuppressWarnings("unchecked")
  public T get() {
    if (bytes == null) {
      return own != null
          ? own
          : (T) Objects.requireNonNull(Objects.requireNonNull(LOCAL.get(id)).get());
    }
    byte[] value = bytes.value();
    synchronized (DECODED) {
      return (T) DECODED.computeIfAbsent(value, Serial::read);
    }
  }

  /** Frees the executors' copies. */
  @Override
  public void close() {
    Optional.ofNullable(bytes).ifPresent(Broadcast::unpersist);
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Shared<?> shared && shared.id.equals(id);
  }

  @Override
  public int hashCode() {
    return id.hashCode();
  }
}
