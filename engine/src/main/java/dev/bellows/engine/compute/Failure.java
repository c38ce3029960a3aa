package dev.bellows.engine.compute;

import org.jspecify.annotations.Nullable;

/** The host's error at a row, to be raised once the rows before it have been handed on. */
public record Failure(int row, Exception error) {
  public static void raiseIfPresent(@Nullable Failure failure) {
    if (failure != null) {
      throw rethrow(failure.error);
    }
  }

  /** The host's language has no checked exceptions, and its callers expect this very one. */
  @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
  public static <E extends Throwable> RuntimeException rethrow(Throwable error) throws E {
    throw (E) error;
  }
}
