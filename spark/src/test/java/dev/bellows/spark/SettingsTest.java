package dev.bellows.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bellows.spark.harness.Outcome;
import dev.bellows.spark.harness.SharedSpark;
import dev.bellows.spark.harness.Tables;
import dev.bellows.spark.harness.UsesSharedSpark;
import java.io.StringWriter;
import java.util.Map;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.core.LoggerContext;
import org.apache.logging.log4j.core.appender.WriterAppender;
import org.apache.logging.log4j.core.config.LoggerConfig;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@UsesSharedSpark
class SettingsTest {
  private static final String QUERY =
      """
      SELECT stddev(v) OVER (PARTITION BY k ORDER BY soundex(name)), document
      FROM items JOIN nested USING (k) WHERE v < 40 AND nested.id < 99""";

  @Test
  void switchedOffLeavesThePlanAlone() {
    assertThat(Outcome.of(QUERY, SharedSpark.STOCK).plan().names())
        .contains("FileSourceScan")
        .noneMatch(name -> name.startsWith("Bellows"));
  }

  @Test
  void explainSaysWhatStaysSparks() {
    assertThat(logOf(Map.of())).isEmpty();
    assertThat(logOf(Map.of(Settings.EXPLAIN, "true")))
        .contains("Window stays Spark's", "soundex has no kernel", "Spark reads ");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        Settings.ENABLED,
        Settings.EXPLAIN,
        Settings.DEVICE,
        Settings.JOIN_FILTERS,
        Settings.JOIN_FILTER_MIN_SCAN,
        Settings.MAX_OPERATOR_MEMORY
      })
  void badValueIsNamed(String key) {
    Tables.writeThoseIn(QUERY);
    assertThatThrownBy(
            () ->
                SharedSpark.with(
                    Map.of(key, "plenty"), () -> SharedSpark.get().sql(QUERY).collect()))
        .hasMessageContainingAll(key + " must be", "'plenty'");
  }

  private static String logOf(Map<String, String> settings) {
    StringWriter text = new StringWriter();
    WriterAppender appender = WriterAppender.newBuilder().setName("text").setTarget(text).build();
    appender.start();
    LoggerConfig logger = new LoggerConfig("dev.bellows", Level.WARN, false);
    logger.addAppender(appender, null, null);
    LoggerContext context = LoggerContext.getContext(false);
    context.getConfiguration().addLogger(logger.getName(), logger);
    context.updateLoggers();
    try {
      assertThat(Outcome.of(QUERY, settings).rows()).isNotEmpty();
    } finally {
      context.getConfiguration().removeLogger(logger.getName());
      context.updateLoggers();
    }
    return text.toString();
  }
}
