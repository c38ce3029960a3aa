package dev.bellows;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;

/** Which build this is, from {@code bellows-version-info.properties}. */
public final class Build {
  /** Under which the driver tells executors its {@link #identity}. */
  static final String KEY = "build";

  private static final Properties FACTS = new Properties();

  static {
    try (InputStream file = Build.class.getResourceAsStream("/bellows-version-info.properties")) {
      FACTS.load(Objects.requireNonNull(file));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Build() {}

  public static String describe() {
    return "%s for Spark %s, revision %s of %s, %s"
        .formatted(fact("version"), sparkRelease(), fact("revision"), fact("branch"), fact("date"));
  }

  /** Their plans and blocks might mean different things. */
  public static void requireSameAsDriver(Map<String, String> fromDriver) {
    if (!identity().equals(fromDriver.get(KEY))) {
      throw new IllegalStateException(
          "This executor has Bellows "
              + identity()
              + ", and the driver has "
              + fromDriver.getOrDefault(KEY, "another build")
              + ". Give both the same jar.");
    }
  }

  static String identity() {
    return fact("version") + ", revision " + fact("revision");
  }

  /** Bellows builds on Spark's internals, which change between minor releases. */
  public static boolean supports(String sparkVersion) {
    return sparkVersion.startsWith(sparkRelease() + ".");
  }

  /** Such as 4.1. */
  public static String sparkRelease() {
    return fact("spark").replaceFirst("\\.[^.]*$", "");
  }

  /** A build outside git leaves some unfilled. */
  private static String fact(String name) {
    String value = FACTS.getProperty(name, "");
    return value.startsWith("${") ? "unknown" : value;
  }
}
