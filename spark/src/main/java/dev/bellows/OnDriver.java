package dev.bellows;

import dev.bellows.spark.Settings;
import dev.bellows.spark.cache.ColumnarCache;
import dev.bellows.spark.fault.DriverFaults;
import dev.bellows.spark.gpu.CardTurns;
import dev.bellows.spark.gpu.GpuSetup;
import dev.bellows.spark.interop.Questions;
import dev.bellows.spark.interop.Scala;
import dev.bellows.spark.plan.BellowsExtensions;
import dev.bellows.spark.report.BellowsTab;
import dev.bellows.spark.report.Misspellings;
import java.util.HashMap;
import java.util.Map;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext;
import org.apache.spark.api.plugin.DriverPlugin;
import org.apache.spark.api.plugin.PluginContext;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sets an application up for Bellows, and answers its executors. */
final class OnDriver implements DriverPlugin {
  private static final Logger LOG = LoggerFactory.getLogger(BellowsPlugin.class);

  private final Questions questions = new Questions();

  @Override
  public Map<String, String> init(SparkContext context, PluginContext plugin) {
    LOG.info("Bellows {}", Build.describe());
    SparkConf conf = context.conf();
    append(conf, "spark.sql.extensions", BellowsExtensions.class.getName());
    if (Settings.Mode.parse(conf.get(Settings.MODE, "accelerate")) != Settings.Mode.EXPLAIN) {
      conf.setIfMissing("spark.sql.cache.serializer", ColumnarCache.class.getName());
      // By name, as the class needs Spark Connect's.
      append(conf, "spark.connect.ml.backend.classes", "dev.bellows.ml.ConnectBackend");
    }
    context.addSparkListener(new CardTurns(questions));
    context.addSparkListener(new Misspellings(conf));
    new DriverFaults(context, plugin.metricRegistry()).serve(questions);
    Scala.optional(context.ui())
        .ifPresent(ui -> BellowsTab.attach(ui, context, plugin.metricRegistry()));
    Map<String, String> message =
        new HashMap<>(GpuSetup.onDriver(conf, context.isLocal(), System.getenv()));
    message.put(Build.KEY, Build.identity());
    return message;
  }

  @Override
  public Object receive(Object message) {
    return questions.receive(message);
  }

  private static void append(SparkConf conf, String key, String name) {
    String present = conf.get(key, "");
    if (!present.contains(name)) {
      conf.set(key, present.isBlank() ? name : present + "," + name);
    }
  }
}
