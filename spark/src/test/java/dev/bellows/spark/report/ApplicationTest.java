package dev.bellows.spark.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bellows.spark.Settings;
import dev.bellows.spark.harness.SharedSpark;
import java.io.InputStream;
import java.net.URI;
import java.util.Map;
import org.apache.spark.SparkContext;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;

/** Starts a Spark of its own, with a UI. */
@Order(Order.DEFAULT + 3)
class ApplicationTest {
  @Test
  void theTabShowsQueriesAsText() throws Exception {
    SharedSpark.restart(Map.of("spark.ui.enabled", "true", "spark.ui.port", "0"));
    SparkContext context = SharedSpark.get().sparkContext();
    context.setJobDescription("<script>alert(1)</script>");
    SharedSpark.get().sql("SELECT max(id) FROM range(9)").collectAsList();
    context.setJobDescription(null);
    context.listenerBus().waitUntilEmpty();
    try (InputStream page =
        URI.create(context.uiWebUrl().get() + "/bellows/").toURL().openStream()) {
      assertThat(new String(page.readAllBytes(), UTF_8))
          .contains(
              "&lt;script&gt;alert(1)",
              "GPU health",
              "of 4 operators",
              "nothing above it gains from columns")
          .doesNotContain("<script>alert");
    }
  }

  @Test
  void aMisspeltSettingIsMatchedWithARealOne() {
    assertThat(Misspellings.nearestTo("spark.bellows.gpu.maxmemroy"))
        .isEqualTo(Settings.MAX_GPU_MEMORY);
    assertThat(Misspellings.nearestTo("spark.Bellows.enable")).isEqualTo(Settings.ENABLED);
  }
}
