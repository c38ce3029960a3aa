package dev.bellows.spark.fault;

import dev.bellows.cuda.driver.CudaException;
import dev.bellows.cuda.driver.StickyError;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.spark.ExceptionFailure;
import org.apache.spark.TaskFailedReason;
import org.jspecify.annotations.Nullable;

/**
 * Recognises other GPU libraries' sticky errors. A message counts only in one of their own types.
 */
final class ForeignFaults {
  private static final String ALWAYS_STICKY = "ai.rapids.cudf.CudaFatalException";
  private static final Set<String> TYPES =
      Set.of(
          ALWAYS_STICKY,
          "ai.rapids.cudf.CudaException",
          "ai.rapids.cudf.CudfException",
          "ai.djl.engine.EngineException",
          "ai.onnxruntime.OrtException",
          "jcuda.CudaException",
          "ml.dmlc.xgboost4j.java.XGBoostError",
          "org.tensorflow.exceptions.TensorFlowException");

  private ForeignFaults() {}

  /** Spark keeps only the class and the message of an exception that it cannot serialize. */
  static Optional<CudaException> in(TaskFailedReason reason, int depth) {
    if (!(reason instanceof ExceptionFailure failure) || depth == 0) {
      return Optional.empty();
    }
    return failure.exception().isDefined()
        ? in(failure.exception().get(), depth)
        : recognise(List.of(failure.className()), failure.description());
  }

  /** Searches causes and suppressed exceptions. The error itself is at depth 1. */
  static Optional<CudaException> in(Throwable error, int depth) {
    Set<Throwable> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    List<Throwable> level = List.of(error);
    for (int reached = 0; reached < depth && !level.isEmpty(); reached++) {
      seen.addAll(level);
      Optional<CudaException> found =
          level.stream().flatMap(one -> recognise(one).stream()).findFirst();
      if (found.isPresent()) {
        return found;
      }
      level = level.stream().flatMap(ForeignFaults::beneath).filter(seen::add).toList();
    }
    return Optional.empty();
  }

  private static Stream<Throwable> beneath(Throwable error) {
    return Stream.concat(Stream.ofNullable(error.getCause()), Stream.of(error.getSuppressed()));
  }

  private static Optional<CudaException> recognise(Throwable error) {
    List<String> types = new ArrayList<>();
    for (Class<?> type = error.getClass(); type != null; type = type.getSuperclass()) {
      types.add(type.getName());
    }
    return recognise(types, error.getMessage());
  }

  private static Optional<CudaException> recognise(List<String> types, @Nullable String message) {
    if (types.stream().noneMatch(TYPES::contains)) {
      return Optional.empty();
    }
    String text = Objects.toString(message, "");
    return StickyError.namedIn(text)
        .or(() -> Optional.of(StickyError.UNKNOWN).filter(any -> types.contains(ALWAYS_STICKY)))
        .map(error -> CudaException.of(error.code, types.get(0) + ": " + text));
  }
}
