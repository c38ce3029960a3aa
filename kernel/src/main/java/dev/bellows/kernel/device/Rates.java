package dev.bellows.kernel.device;

import java.util.Locale;

/**
 * How fast a device is. Rates are in bytes a nanosecond, which is gigabytes a second.
 *
 * @param memory of a kernel that copies, counting bytes read and written
 * @param roundTripNanos from launching a kernel to reading its result
 */
public record Rates(double upload, double download, double memory, double roundTripNanos) {
  @Override
  public String toString() {
    return String.format(
        Locale.ROOT,
        "memory %.0f GB/s, upload %.1f GB/s, download %.1f GB/s, round trip %.0f microseconds",
        memory,
        upload,
        download,
        roundTripNanos / 1e3);
  }
}
