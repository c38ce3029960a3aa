package dev.bellows.cuda.driver;

import java.util.function.IntSupplier;

/** Stands between Bellows and the driver's functions. */
public interface Interceptor {
  Interceptor NONE = (function, kernel, real) -> real.getAsInt();

  /** Returns a {@code CUresult}. The kernel is the one being launched, or else empty. */
  int call(String function, String kernel, IntSupplier real);
}
