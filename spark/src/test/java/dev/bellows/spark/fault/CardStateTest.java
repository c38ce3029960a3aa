package dev.bellows.spark.fault;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

@EnabledOnOs(OS.LINUX)
class CardStateTest {
  @Test
  void aProgramThatHangsOrIsAbsentIsNoObstacle() {
    assertThat(CardState.query(List.of("echo", "fine"), CardState.PATIENCE)).isEqualTo("fine\n");
    assertThat(CardState.query(List.of("sleep", "600"), Duration.ofMillis(50)))
        .contains("did not finish");
    assertThat(CardState.query(List.of("no-such-program"), CardState.PATIENCE))
        .contains("nothing", "no-such-program");
  }
}
