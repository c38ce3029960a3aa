package dev.bellows.cli;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.core.LogEvent;
import org.apache.logging.log4j.core.LoggerContext;
import org.apache.logging.log4j.core.appender.AbstractAppender;
import org.apache.logging.log4j.core.config.LoggerConfig;
import org.apache.logging.log4j.core.config.Property;

/** What Bellows's driver and a local cluster's workers have logged. */
final class DriverLog extends AbstractAppender implements AutoCloseable {
  private static final List<String> LOGGERS =
      List.of("dev.bellows.spark.fault", "org.apache.spark.deploy.worker.Worker");

  record Line(long millis, String text) {}

  private final List<Line> lines = new CopyOnWriteArrayList<>();
  private final LoggerContext context = LoggerContext.getContext(false);

  DriverLog() {
    super("driver", null, null, true, Property.EMPTY_ARRAY);
    start();
    for (String name : LOGGERS) {
      LoggerConfig logger = new LoggerConfig(name, Level.INFO, false);
      logger.addAppender(this, null, null);
      context.getConfiguration().addLogger(name, logger);
    }
    context.updateLoggers();
  }

  @Override
  public void append(LogEvent event) {
    lines.add(new Line(event.getTimeMillis(), event.getMessage().getFormattedMessage()));
  }

  List<Line> containing(String text) {
    return lines.stream().filter(line -> line.text.contains(text)).toList();
  }

  /** Waits for the first such line. */
  Line first(String text) {
    Cluster.await(() -> !containing(text).isEmpty());
    return containing(text).get(0);
  }

  @Override
  public void close() {
    LOGGERS.forEach(context.getConfiguration()::removeLogger);
    context.updateLoggers();
  }
}
