package dev.bellows.cuda;

import com.sun.jna.Library;
import com.sun.jna.Native;
import com.sun.jna.Platform;
import dev.bellows.cuda.driver.Card;
import dev.bellows.cuda.driver.Driver;
import dev.bellows.cuda.driver.Nvrtc;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Builds the stand-in driver and loads it into this JVM. */
public final class StandIn {
  private static @Nullable Path folder;

  /** The stand-in reads its settings from the native environment. */
  public interface Environment extends Library {
    int setenv(String name, String value, int overwrite);

    int unsetenv(String name);
  }

  private StandIn() {}

  public static synchronized Path folder() {
    Tools.requireCompiler();
    if (folder == null) {
      String output = Tools.run(new ProcessBuilder(Tools.STAND_IN.resolve("build").toString()));
      folder = Path.of(output.substring(output.lastIndexOf('\n') + 1));
    }
    return folder;
  }

  public static Nvrtc compiler() {
    return Nvrtc.load(folder().resolve("libnvrtc.so"));
  }

  public static Card newCard(Map<String, String> settings) {
    return newDriver(settings, Supervision.plain()).open(0);
  }

  public static Driver newDriver(Map<String, String> settings, Supervision supervision) {
    String library = newDriver().toString();
    return withSettings(settings, () -> new Driver(Driver.bind(library), supervision));
  }

  public static CudaDevice newDevice(Card card) {
    return new CudaDevice(card, compiler(), TestCard.options());
  }

  /** A copy of the driver, alone in its folder. Once loaded it has its own state and faults. */
  public static Path newDriver() {
    Path original = folder().resolve("libcuda.so.1");
    try {
      Path home = Files.createTempDirectory(Path.of("target").toAbsolutePath(), "driver");
      Path copy = Files.copy(original, home.resolve(original.getFileName()));
      home.toFile().deleteOnExit();
      copy.toFile().deleteOnExit();
      return copy;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static synchronized <T> T withSettings(Map<String, String> settings, Supplier<T> open) {
    Environment environment = Native.load(Platform.C_LIBRARY_NAME, Environment.class);
    settings.forEach((name, value) -> environment.setenv(name, value, 1));
    try {
      return open.get();
    } finally {
      settings.keySet().forEach(environment::unsetenv);
    }
  }
}
