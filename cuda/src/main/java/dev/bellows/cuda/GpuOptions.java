package dev.bellows.cuda;

import dev.bellows.cuda.driver.Libraries;
import java.nio.file.Path;

/**
 * How a process uses its GPU.
 *
 * @param kernelCache the folder of compiled kernels
 * @param maxMemory the most of the card's memory to take
 */
public record GpuOptions(Libraries libraries, CardChoice card, Path kernelCache, long maxMemory) {
  public static GpuOptions defaults() {
    String caches = System.getenv().getOrDefault("XDG_CACHE_HOME", "");
    Path root =
        caches.isEmpty() ? Path.of(System.getProperty("user.home"), ".cache") : Path.of(caches);
    return new GpuOptions(
        Libraries.ofThisProcess(),
        CardChoice.FIRST,
        root.resolve("bellows/kernels"),
        Long.MAX_VALUE);
  }

  public GpuOptions on(CardChoice otherCard) {
    return new GpuOptions(libraries, otherCard, kernelCache, maxMemory);
  }

  public GpuOptions with(Libraries otherLibraries) {
    return new GpuOptions(otherLibraries, card, kernelCache, maxMemory);
  }
}
