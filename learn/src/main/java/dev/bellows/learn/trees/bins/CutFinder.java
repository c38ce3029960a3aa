package dev.bellows.learn.trees.bins;

import dev.bellows.learn.data.Draws;
import dev.bellows.learn.data.Examples;
import dev.bellows.learn.data.Features;
import dev.bellows.learn.data.Ints;
import dev.bellows.learn.data.Targets;
import dev.bellows.learn.team.Team;
import dev.bellows.learn.trees.model.Forest;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.TreeSet;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds each feature's cuts. One with few values gets a bin for each. The others are cut at the
 * quantiles of a sample, drawn by the rows' keys, so that it is the same however the rows are
 * divided.
 */
public final class CutFinder {
  private static final int SAMPLES_FOR_A_BIN = 64;

  /** The least keys, from which the number of distinct rows is estimated. */
  private static final int LEAST_KEYS = 64;

  private final Team team;
  private final Forest.Schema schema;
  private final int maxBins;
  private final float absent;
  private final Census census;
  private final @Nullable Cuts[] found;
  private long[] counts = {};
  private long rows;

  /** Gives a feature's lows, without zero's, from all members' ranks; or null if it cannot yet. */
  private interface Chooser {
    int @Nullable [] choose(int feature, int[] sorted);
  }

  public CutFinder(Team team, Forest.Schema schema, int maxBins, float absent) {
    this.team = team;
    this.schema = schema;
    this.maxBins = maxBins;
    this.absent = absent;
    census = new Census(schema, maxBins);
    found = new Cuts[schema.width()];
  }

  /** The first pass. */
  public void count(Features features) {
    census.add(features);
  }

  /** Makes the second pass. Leaves out the features that never vary. */
  public List<Cuts> find(Iterable<Examples> data, Targets targets) {
    rows = team.sum(targets.rows())[0];
    counts = team.sum(census.counts);
    settle(census::distinct, this::eachValue);
    if (Arrays.asList(found).contains(null)) {
      @Nullable Ints[] samples = sample(data, distinctShare(targets.keys()));
      settle(feature -> Objects.requireNonNull(samples[feature]).toArray(), this::quantiles);
    }
    return Arrays.stream(found)
        .map(Objects::requireNonNull)
        .filter(cuts -> cuts.bins() > 1)
        .toList();
  }

  /** Each open feature goes to one member, which tells all what it has chosen. */
  private void settle(IntFunction<int[]> own, Chooser chooser) {
    int[] open =
        IntStream.range(0, found.length).filter(feature -> found[feature] == null).toArray();
    List<LongBuffer> received = wrap(team.exchange(to -> lists(open, to, own)));
    long[] chosen =
        lists(open, team.member(), feature -> chooser.choose(feature, merged(received)));
    List<LongBuffer> answers = wrap(team.gather(chosen));
    for (int i = 0; i < open.length; i++) {
      int[] lows = nextList(answers.get(i % team.size()));
      found[open[i]] = lows == null ? null : cuts(open[i], lows);
    }
  }

  /** For each of a member's features: [length, or -1 for no list][the list, two to a word]. */
  private long[] lists(int[] features, int member, IntFunction<int @Nullable []> listOf) {
    LongStream.Builder words = LongStream.builder();
    for (int i = member; i < features.length; i += team.size()) {
      int[] list = listOf.apply(features[i]);
      words.add(list == null ? -1 : list.length);
      for (int at = 0; list != null && at < list.length; at += 2) {
        words.add(
            (long) list[at] << 32
                | Integer.toUnsignedLong(list[Math.min(at + 1, list.length - 1)]));
      }
    }
    return words.build().toArray();
  }

  private static int @Nullable [] nextList(LongBuffer words) {
    int length = (int) words.get();
    if (length < 0) {
      return null;
    }
    int[] list = new int[length];
    for (int at = 0; at < length; at += 2) {
      long word = words.get();
      list[Math.min(at + 1, length - 1)] = (int) word;
      list[at] = (int) (word >> 32);
    }
    return list;
  }

  private static List<LongBuffer> wrap(List<long[]> messages) {
    return messages.stream().map(LongBuffer::wrap).toList();
  }

  private static int[] merged(List<LongBuffer> messages) {
    List<int[]> lists =
        messages.stream().map(words -> Objects.requireNonNull(nextList(words))).toList();
    IntBuffer all = IntBuffer.allocate(lists.stream().mapToInt(list -> list.length).sum());
    lists.forEach(all::put);
    Arrays.sort(all.array());
    return all.array();
  }

  private int @Nullable [] eachValue(int feature, int[] sorted) {
    int[] distinct = quantiles(sorted, sorted.length + 1, 0);
    boolean fits = distinct.length + (hasZeros(feature) ? 1 : 0) <= valueBins(feature);
    return fits || schema.isCategorical(feature) ? distinct : null;
  }

  /** Zero has a bin to itself, so the least normal float starts another. */
  private int[] quantiles(int feature, int[] sorted) {
    if (!hasZeros(feature) || valueBins(feature) <= 3) {
      return quantiles(sorted, valueBins(feature) - (hasZeros(feature) ? 1 : 0), 1);
    }
    int[] lows = quantiles(sorted, valueBins(feature) - 2, 1);
    boolean spansZero = lows.length > 0 && lows[0] < 0 && sorted[sorted.length - 1] > 0;
    return spansZero
        ? IntStream.concat(Arrays.stream(lows), IntStream.of(Features.rank(Float.MIN_NORMAL)))
            .sorted()
            .distinct()
            .toArray()
        : lows;
  }

  /**
   * Each bin takes this much of an equal share of what is left, and then the rest of its last
   * value.
   */
  private static int[] quantiles(int[] sorted, int bins, int share) {
    Ints lows = new Ints();
    for (int at = 0; at < sorted.length; ) {
      at += lows.size() == bins ? sorted.length : 0;
      if (at < sorted.length) {
        int taken = Math.max(1, share * (sorted.length - at) / (bins - lows.size()));
        lows.add(sorted[at]);
        at += taken;
      }
      while (at < sorted.length && sorted[at] == sorted[at - 1]) {
        at++;
      }
    }
    return lows.toArray();
  }

  private Cuts cuts(int feature, int[] lows) {
    int[] all =
        hasZeros(feature)
            ? IntStream.concat(Arrays.stream(lows), IntStream.of(0)).sorted().toArray()
            : lows;
    return new Cuts(
        feature, schema.isCategorical(feature), all, hasMissing(feature), listed(feature));
  }

  private long listed(int feature) {
    return counts[2 * feature] + counts[2 * feature + 1];
  }

  private boolean hasZeros(int feature) {
    return absent == 0 && listed(feature) < rows;
  }

  private boolean hasMissing(int feature) {
    return absent == 0 ? counts[2 * feature + 1] > 0 : listed(feature) < rows;
  }

  /** At the usual 256, missing values take one, so that bins still fit a byte. */
  private int valueBins(int feature) {
    return maxBins == Layout.DENSE_BINS && hasMissing(feature) ? maxBins - 1 : maxBins;
  }

  /** Copies of a row are drawn together, so the more there are, the more must be drawn. */
  private double distinctShare(long[] keys) {
    TreeSet<Long> least = new TreeSet<>();
    long limit = Long.MAX_VALUE;
    for (long key : keys) {
      if (key >>> 1 < limit && least.add(key >>> 1) && least.size() > LEAST_KEYS) {
        limit = Objects.requireNonNull(least.pollLast());
      }
    }
    long[] all =
        team.gather(least.stream().mapToLong(key -> key).toArray()).stream()
            .flatMapToLong(Arrays::stream)
            .sorted()
            .distinct()
            .toArray();
    double distinct =
        all.length < LEAST_KEYS ? all.length : LEAST_KEYS * 0x1p63 / all[LEAST_KEYS - 1];
    return Math.min(1, distinct / rows);
  }

  private @Nullable Ints[] sample(Iterable<Examples> data, double distinctShare) {
    @Nullable Ints[] samples = new Ints[found.length];
    long[] limits = new long[found.length];
    for (int feature = 0; feature < found.length; feature++) {
      samples[feature] = found[feature] == null ? new Ints() : null;
      limits[feature] =
          Draws.limitFor(
              (double) SAMPLES_FOR_A_BIN * maxBins / (counts[2 * feature] * distinctShare));
    }
    for (Examples block : data) {
      float[] values = block.features().values();
      long[] keys = block.targets().keys();
      int width = schema.width();
      block
          .features()
          .forEachRun(
              0,
              keys.length,
              (feature, row, count, at) -> {
                Ints sample = samples[feature];
                long limit = limits[feature];
                for (int i = 0; sample != null && i < count; i++) {
                  if (keys[row + i] >>> 1 <= limit && Math.abs(values[at + i * width]) > 0) {
                    sample.add(Features.rank(values[at + i * width]));
                  }
                }
              });
    }
    return samples;
  }
}
