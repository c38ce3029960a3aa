package dev.bellows.spark.interop;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.collection.immutable.Seq;
import scala.jdk.javaapi.CollectionConverters;
import scala.reflect.ClassTag;
import scala.reflect.ClassTag$;

/** Crosses between Scala's types and Java's. */
public final class Scala {
  private Scala() {}

  public static <T> List<T> list(scala.collection.Seq<? extends T> values) {
    return new ArrayList<>(CollectionConverters.asJava(values));
  }

  public static <T> Seq<T> seq(List<? extends T> values) {
    return CollectionConverters.asScala(Collections.<T>unmodifiableList(values)).toList();
  }

  public static <K, V> scala.collection.immutable.Map<K, V> map(Map<K, V> values) {
    return scala.collection.immutable.Map.from(CollectionConverters.asScala(values));
  }

  public static <T> Optional<T> optional(Option<T> value) {
    return value.isDefined() ? Optional.of(value.get()) : Optional.empty();
  }

  public static <T> ClassTag<T> tag(Class<?> type) {
    return ClassTag$.MODULE$.apply(type);
  }

  /** Its {@code knownSize} is 1. */
  public static <T> scala.collection.Iterator<T> single(T value) {
    return scala.collection.Iterator.fill(1, () -> value);
  }

  /** Asks for an element only once the one before it is finished with. Null ends it. */
  public static <T> scala.collection.Iterator<T> pulling(Supplier<@Nullable T> source) {
    return CollectionConverters.asScala(new Pulling<>(source));
  }

  private static final class Pulling<T> implements Iterator<T> {
    private final Supplier<@Nullable T> source;
    private @Nullable T next;
    private boolean ended;

    Pulling(Supplier<@Nullable T> source) {
      this.source = source;
    }

    @Override
    public boolean hasNext() {
      if (next == null && !ended) {
        next = source.get();
        ended = next == null;
      }
      return !ended;
    }

    @Override
    public T next() {
      T result = hasNext() ? next : null;
      if (result == null) {
        throw new NoSuchElementException();
      }
      next = null;
      return result;
    }
  }
}
