package dev.bellows.kernel.time;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * Moves between instants and a zone's clock, remembering its last offset's span. For one thread.
 */
public final class Zone {
  /** What is given for a time that the clock skips or repeats, or that is centuries away. */
  public static final long UNSURE = Long.MIN_VALUE;

  private static final long MICROS = 1_000_000;
  private static final long LIMIT_SECONDS = 1L << 38;

  private final ZoneRules rules;

  // Spans of one offset, in seconds, by their start: [start][end][offset].
  private final NavigableMap<Long, long[]> known = new TreeMap<>();
  private long[] span = {0, 0, 0};

  public Zone(ZoneId zone) {
    rules = zone.getRules();
  }

  public long toLocal(long instant) {
    long second = Math.floorDiv(instant, MICROS);
    return Math.abs(second) > LIMIT_SECONDS ? UNSURE : instant + MICROS * spanOf(second)[2];
  }

  /** No offset changes by over a day, so a time two days from any change has just one reading. */
  public long toInstant(long local) {
    long second = Math.floorDiv(local, MICROS);
    if (Math.abs(second) > LIMIT_SECONDS) {
      return UNSURE;
    }
    long[] around = spanOf(second);
    if (second - 2 * 86_400 >= around[0] && second + 2 * 86_400 < around[1]) {
      return local - MICROS * around[2];
    }
    List<ZoneOffset> offsets =
        rules.getValidOffsets(LocalDateTime.ofEpochSecond(second, 0, ZoneOffset.UTC));
    return offsets.size() == 1 ? local - MICROS * offsets.get(0).getTotalSeconds() : UNSURE;
  }

  private long[] spanOf(long second) {
    if (second < span[0] || second >= span[1]) {
      Map.Entry<Long, long[]> before = known.floorEntry(second);
      span = before != null && second < before.getValue()[1] ? before.getValue() : learn(second);
    }
    return span;
  }

  private long[] learn(long second) {
    Instant instant = Instant.ofEpochSecond(second);
    ZoneOffsetTransition previous = rules.previousTransition(instant.plusSeconds(1));
    ZoneOffsetTransition next = rules.nextTransition(instant);
    long[] found = {
      previous == null ? Long.MIN_VALUE : previous.toEpochSecond(),
      next == null ? Long.MAX_VALUE : next.toEpochSecond(),
      rules.getOffset(instant).getTotalSeconds()
    };
    known.put(found[0], found);
    return found;
  }
}
