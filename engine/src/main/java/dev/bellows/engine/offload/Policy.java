package dev.bellows.engine.offload;

import dev.bellows.kernel.device.Device;
import dev.bellows.kernel.device.Rates;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What an executor sends to its device.
 *
 * @param forced whether all that can go there does, however small, waiting if need be
 * @param minimum if absent, it is worked out for each flow from the device's rates
 * @param maximum if absent, it is a share of the device's memory
 */
public record Policy(
    Device device, boolean forced, @Nullable Threshold minimum, @Nullable Threshold maximum) {
  /** Intermediate results, hash tables and the pages that a parcel is decoded from. */
  static final int MEMORY_FOR_A_BYTE = 4;

  private static final int PARCELS_THAT_FIT = 4;
  private static final long LARGEST_PARCEL_BYTES = 1 << 30;
  private static final long LARGEST_PARCEL_ROWS = 1 << 26;

  // A stage waits for the device some times, and passes over its columns some times.
  private static final int ROUND_TRIPS_FOR_A_STAGE = 12;
  private static final int PASSES_FOR_A_STAGE = 16;

  /** Of a word on the bus, where it is narrowed or encoded. */
  private static final int BYTES_ON_THE_BUS = 4;

  /** The estimates are rough, so the gain has to be clear. */
  private static final double MARGIN = 2;

  /** A scan of four columns, a filter and an aggregate, whose few rows are fetched. */
  private static final List<Cost> TYPICAL =
      List.of(new Cost(8, 4), new Cost(1, 4, 0.5), new Cost(6, 4, 0.1), new Cost(0, 4));

  public Size limit() {
    long bytes =
        Math.min(LARGEST_PARCEL_BYTES, device.memoryBytes() / MEMORY_FOR_A_BYTE / PARCELS_THAT_FIT);
    if (maximum == null) {
      return new Size(LARGEST_PARCEL_ROWS, bytes);
    }
    return maximum.inBytes()
        ? new Size(LARGEST_PARCEL_ROWS, Math.min(LARGEST_PARCEL_BYTES, maximum.amount()))
        : new Size(Math.min(LARGEST_PARCEL_ROWS, maximum.amount()), LARGEST_PARCEL_BYTES);
  }

  /** Whether estimates decide, and not the user. */
  boolean estimates() {
    return !forced && minimum == null;
  }

  /** The least that pays for a source, some stages and a sink. Empty if nothing would. */
  Optional<Threshold> minimum(List<Cost> costs) {
    if (!estimates()) {
      return Optional.of(forced || minimum == null ? new Threshold(0, false) : minimum);
    }
    Rates rates = device.rates();
    double saved = 0;
    double spent = 0;
    double share = 1;
    for (int i = 0; i < costs.size(); i++) {
      Cost cost = costs.get(i);
      saved += share * cost.savedNanos();
      spent += share * cost.columns() * nanosForAValue(rates, i == 0, i == costs.size() - 1);
      share *= cost.yield();
    }
    double gain = saved / MARGIN - spent;
    double fixed = costs.size() * ROUND_TRIPS_FOR_A_STAGE * rates.roundTripNanos();
    return gain > 0 ? Optional.of(new Threshold((long) (fixed / gain), false)) : Optional.empty();
  }

  /** The least that pays for a simple query. */
  public Optional<Threshold> typicalMinimum() {
    return minimum(TYPICAL);
  }

  /** Whether one job is worth its trip, given what it saves the CPU and what crosses the bus. */
  public boolean pays(Size size, double savedNanos, long busBytes) {
    if (!estimates()) {
      return forced || minimum == null || size.reaches(minimum);
    }
    Rates rates = device.rates();
    return savedNanos / MARGIN
        > busBytes / rates.upload() + ROUND_TRIPS_FOR_A_STAGE * rates.roundTripNanos();
  }

  private static double nanosForAValue(Rates rates, boolean isSource, boolean isSink) {
    double bus = isSource ? 1 / rates.upload() : isSink ? 1 / rates.download() : 0;
    return BYTES_ON_THE_BUS * bus + PASSES_FOR_A_STAGE * Long.BYTES / rates.memory();
  }
}
