package dev.bellows.cuda.driver;

import com.sun.jna.Library;
import com.sun.jna.Native;
import java.util.Map;

/** Loads native libraries. */
final class Bindings {
  /** RTLD_LAZY without JNA's usual RTLD_GLOBAL, so that two versions can share a process. */
  private static final Map<String, Integer> OPTIONS = Map.of(Library.OPTION_OPEN_FLAGS, 1);

  private Bindings() {}

  static <T extends Library> T load(String library, Class<T> api) {
    return Native.load(library, api, OPTIONS);
  }
}
