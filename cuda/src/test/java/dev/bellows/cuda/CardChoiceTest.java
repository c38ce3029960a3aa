package dev.bellows.cuda;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellows.cuda.driver.Driver;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class CardChoiceTest {
  private final Driver driver =
      StandIn.newDriver(Map.of("BELLOWS_STAND_IN_CARDS", "3"), Supervision.plain());

  @Test
  void executorsTakeTheCardsInTurn() {
    assertThat(
            IntStream.range(0, 4)
                .mapToObj(turn -> CardChoice.inTurn(() -> turn).pick(driver).orElseThrow()))
        .containsExactly(0, 1, 2, 0);
  }

  @Test
  void anAddressIsAnEntryOfTheVisibleDevices() {
    assertThat(CardChoice.assigned("7", "4, 7,GPU-ab").pick(driver)).contains(1);
    assertThat(CardChoice.assigned("GPU-ab", "4,7,GPU-ab").pick(driver)).contains(2);
    assertThat(CardChoice.assigned("0", "4,7,GPU-ab").pick(driver)).isEmpty();
  }

  @Test
  void otherwiseAnAddressCountsInTheOrderOfTheBus() {
    assertThat(driver.devicesByBus()).isNotEqualTo(driver.devices());
    assertThat(CardChoice.assigned("0", null).pick(driver)).contains(driver.devicesByBus().get(0));
    assertThat(CardChoice.assigned("3", null).pick(driver)).isEmpty();
  }
}
