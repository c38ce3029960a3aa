package dev.bellows.kernel.function;

/** Microseconds on a clock that has no time zone. */
public final class Times {
  private static final long SECOND = 1_000_000;
  private static final long MINUTE = 60 * SECOND;
  private static final long HOUR = 60 * MINUTE;
  private static final long DAY = 24 * HOUR;

  private Times() {}

  public static int day(long micros) {
    return (int) Math.floorDiv(micros, DAY);
  }

  public static int hour(long micros) {
    return (int) (Math.floorMod(micros, DAY) / HOUR);
  }

  public static int minute(long micros) {
    return (int) (Math.floorMod(micros, HOUR) / MINUTE);
  }

  public static int second(long micros) {
    return (int) (Math.floorMod(micros, MINUTE) / SECOND);
  }
}
