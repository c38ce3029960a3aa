package dev.bellows.spark.learn.call;

import java.io.Serializable;
import java.lang.ref.WeakReference;
import java.util.function.Supplier;
import org.apache.spark.SparkContext;
import org.jspecify.annotations.Nullable;

/** Something that a model makes once for each Spark that it is used with. */
public final class PerContext<T> implements Serializable {
  private static final long serialVersionUID = 1;

  private transient @Nullable T value;
  private transient @Nullable WeakReference<SparkContext> madeFor;

  public synchronized T get(SparkContext context, Supplier<T> maker) {
    if (value == null || madeFor == null || !madeFor.refersTo(context)) {
      value = maker.get();
      madeFor = new WeakReference<>(context);
    }
    return value;
  }
}
