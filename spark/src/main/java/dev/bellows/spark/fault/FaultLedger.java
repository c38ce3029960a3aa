package dev.bellows.spark.fault;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The driver's memory of faults. A kernel that was queued at two of a card's faults is banned
 * there, and one that was at faults of two cards is banned everywhere. A card is retired at its
 * second fault that no ban explains, where all that bans do explain count as one.
 */
final class FaultLedger {
  static final int LIMIT = 2;

  /** What executors must not use: cards, kernels on some cards, and kernels anywhere. */
  record Restrictions(
      Set<String> retiredCards, Map<String, Set<String>> kernelsByCard, Set<String> kernels) {
    static final Restrictions NONE = new Restrictions(Set.of(), Map.of(), Set.of());
  }

  private final Map<String, List<Set<String>>> suspectsByCard = new HashMap<>();
  private final Set<String> retired = new HashSet<>();
  private volatile Set<String> bannedEverywhere = Set.of();
  private int faults;

  synchronized void add(String card, Set<String> kernels) {
    faults++;
    List<Set<String>> suspects = suspectsByCard.computeIfAbsent(card, key -> new ArrayList<>());
    suspects.add(kernels);
    bannedEverywhere =
        repeated(suspectsByCard.values().stream().flatMap(ofCard -> all(ofCard).distinct()));
    Set<String> banned = bannedOn(card);
    long unexplained =
        suspects.stream().filter(queued -> Collections.disjoint(queued, banned)).count();
    if (unexplained + (unexplained < suspects.size() ? 1 : 0) >= LIMIT) {
      retired.add(card);
    }
  }

  synchronized Restrictions restrictions() {
    return new Restrictions(
        Set.copyOf(retired),
        suspectsByCard.keySet().stream().collect(Collectors.toMap(card -> card, this::bannedOn)),
        bannedEverywhere);
  }

  Set<String> bannedEverywhere() {
    return bannedEverywhere;
  }

  synchronized Set<String> suspectCards() {
    return Set.copyOf(suspectsByCard.keySet());
  }

  synchronized int faults() {
    return faults;
  }

  synchronized int retiredCards() {
    return retired.size();
  }

  private Set<String> bannedOn(String card) {
    List<Set<String>> suspects = suspectsByCard.getOrDefault(card, List.of());
    Set<String> banned = new TreeSet<>(repeated(all(suspects)));
    banned.addAll(bannedEverywhere);
    return banned;
  }

  private static Stream<String> all(List<Set<String>> suspects) {
    return suspects.stream().flatMap(Set::stream);
  }

  private static Set<String> repeated(Stream<String> kernels) {
    Map<String, Long> counts =
        kernels.collect(Collectors.groupingBy(kernel -> kernel, Collectors.counting()));
    counts.values().removeIf(count -> count < LIMIT);
    return Set.copyOf(counts.keySet());
  }
}
