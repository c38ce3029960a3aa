package dev.bellows.spark.fault;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class FaultLedgerTest {
  private final FaultLedger ledger = new FaultLedger();

  @Test
  void oneFaultRestrictsNothing() {
    add("card", "a");
    assertThat(ledger.restrictions())
        .isEqualTo(new FaultLedger.Restrictions(Set.of(), Map.of("card", Set.of()), Set.of()));
  }

  @Test
  void twoUnrelatedFaultsRetireOnlyThatCard() {
    add("card", "a");
    add("other");
    add("card", "b");
    assertThat(ledger.restrictions().retiredCards()).containsExactly("card");
  }

  @Test
  void aKernelIsBannedOnOneCardBeforeTheCardIsRetired() {
    add("card", "a", "b");
    add("card", "b", "c");
    add("card", "b");
    assertThat(ledger.restrictions())
        .isEqualTo(new FaultLedger.Restrictions(Set.of(), Map.of("card", Set.of("b")), Set.of()));
    add("card", "d");
    assertThat(ledger.restrictions().retiredCards()).containsExactly("card");
  }

  @Test
  void aKernelThatFailsOnTwoCardsIsBannedEverywhere() {
    add("card", "a", "b");
    add("other", "b");
    assertThat(ledger.restrictions().kernels()).containsExactly("b");
    assertThat(ledger.retiredCards()).isZero();
  }

  private void add(String card, String... kernels) {
    ledger.add(card, Set.of(kernels));
  }
}
