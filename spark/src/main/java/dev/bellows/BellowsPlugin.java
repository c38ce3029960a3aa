package dev.bellows;

import dev.bellows.spark.cache.ColumnarCache;
import dev.bellows.spark.fault.DriverFaults;
import dev.bellows.spark.gpu.CardTurns;
import dev.bellows.spark.gpu.GpuExecutorPlugin;
import dev.bellows.spark.gpu.GpuSetup;
import dev.bellows.spark.interop.Questions;
import dev.bellows.spark.plan.BellowsExtensions;
import java.util.Map;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext;
import org.apache.spark.api.plugin.DriverPlugin;
import org.apache.spark.api.plugin.ExecutorPlugin;
import org.apache.spark.api.plugin.PluginContext;
import org.apache.spark.api.plugin.SparkPlugin;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Switches Bellows on: {@code spark.plugins=dev.bellows.BellowsPlugin}. */
public final class BellowsPlugin implements SparkPlugin {
  private static final Logger LOG = LoggerFactory.getLogger(BellowsPlugin.class);
  private static final String EXTENSIONS = "spark.sql.extensions";
  private static final String CACHE_SERIALIZER = "spark.sql.cache.serializer";

  @Override
  public DriverPlugin driverPlugin() {
    return new DriverPlugin() {
      private final Questions questions = new Questions();

      @Override
      public Map<String, String> init(SparkContext context, PluginContext plugin) {
        if (!supports(context.version())) {
          LOG.warn("Bellows is off: it needs Spark 4.1, and this is Spark {}", context.version());
          return Map.of();
        }
        addExtensions(context.conf());
        context.conf().setIfMissing(CACHE_SERIALIZER, ColumnarCache.class.getName());
        context.addSparkListener(new CardTurns(questions));
        new DriverFaults(context, plugin.metricRegistry()).serve(questions);
        return GpuSetup.onDriver(context.conf(), context.isLocal(), System.getenv());
      }

      @Override
      public Object receive(Object message) {
        return questions.receive(message);
      }
    };
  }

  @Override
  public ExecutorPlugin executorPlugin() {
    return supports(org.apache.spark.package$.MODULE$.SPARK_VERSION())
        ? new GpuExecutorPlugin()
        : new ExecutorPlugin() {};
  }

  /** Bellows builds on Spark's internals, which change between minor releases. */
  public static boolean supports(String sparkVersion) {
    return sparkVersion.startsWith("4.1.");
  }

  private static void addExtensions(SparkConf conf) {
    String ours = BellowsExtensions.class.getName();
    String present = conf.get(EXTENSIONS, "");
    if (!present.contains(ours)) {
      conf.set(EXTENSIONS, present.isBlank() ? ours : present + "," + ours);
    }
  }
}
