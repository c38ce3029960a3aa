package dev.bellows.kernel.expression;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.LinkedHashMap;
import java.util.Map;

/** Loaded kernels by shape, so that a shape is interpreted and JIT-compiled once in a JVM. */
final class KernelCache {
  private static final int CAPACITY = 4096;

  private static final Map<String, MethodHandle> KERNELS =
      new LinkedHashMap<>(256, 0.75f, true) {
        @Override
        protected boolean removeEldestEntry(Map.Entry<String, MethodHandle> eldest) {
          return size() > CAPACITY;
        }
      };

  private KernelCache() {}

  static synchronized MethodHandle get(KernelProgram program, boolean careful) {
    return KERNELS.computeIfAbsent(
        careful ? program.shape().concat("!") : program.shape(),
        shape -> load(program.bytecode(careful)));
  }

  private static MethodHandle load(byte[] bytecode) {
    try {
      MethodHandles.Lookup lookup = MethodHandles.lookup().defineHiddenClass(bytecode, true);
      return lookup.findStatic(lookup.lookupClass(), KernelProgram.METHOD, KernelProgram.SIGNATURE);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("Cannot load a generated kernel", e);
    }
  }
}
