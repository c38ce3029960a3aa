package dev.bellows.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import com.codahale.metrics.Gauge;
import dev.bellows.bench.Project;
import dev.bellows.bench.SparkHome;
import dev.bellows.bench.result.Comparison;
import dev.bellows.bench.result.Execution;
import dev.bellows.bench.result.FinalPlan;
import dev.bellows.bench.result.StoredAnswers;
import dev.bellows.bench.suite.Query;
import dev.bellows.bench.suite.TableFolder;
import java.io.IOException;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.apache.spark.SparkEnv;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.api.java.function.Function;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerExecutorRemoved;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.sql.SparkSession;
import scala.jdk.javaapi.CollectionConverters;

/**
 * Executor processes with the stand-in, under a driver in this JVM. As under spark-submit, the
 * packaged jar has a class loader of its own.
 */
final class Cluster implements AutoCloseable {
  private static final Duration HANG = Duration.ofMinutes(2);
  private static ClassLoader pluginLoader;

  final List<SparkListenerTaskEnd> tasks = new CopyOnWriteArrayList<>();

  final Set<String> executorsRemoved = ConcurrentHashMap.newKeySet();
  final DriverLog log;

  private final ClassLoader ownLoader = Thread.currentThread().getContextClassLoader();
  private final TableFolder data = Fixtures.tinyTables();
  private final SparkSession spark;

  Cluster(int executors, Map<String, String> settings) throws IOException, InterruptedException {
    Project project = Project.current();
    SparkHome.assemble(Path.of(System.getenv("SPARK_HOME")), project.stockClassPath());
    SparkSession.Builder builder =
        SparkSession.builder()
            .master("local-cluster[" + executors + ",1,1024]")
            .config("spark.jars", project.pluginJar().toUri().toString())
            .config("spark.plugins", "dev.bellows.BellowsPlugin")
            .config("spark.bellows.device", "gpu")
            .config("spark.bellows.gpu.libraryPath", Fixtures.standIn())
            .config("spark.bellows.gpu.kernelCache", Fixtures.FOLDER.resolve("kernels").toString())
            .config("spark.executor.extraClassPath", project.testClasses("cli").toString())
            .config(
                "spark.executor.extraJavaOptions",
                Fixtures.QUICK_START + " -Dbellows.gpu.exactBuffers=true")
            .config("spark.sql.warehouse.dir", Fixtures.FOLDER.resolve("warehouse").toString())
            .config("spark.sql.autoBroadcastJoinThreshold", "100k")
            .config("spark.sql.shuffle.partitions", 4)
            .config("spark.scheduler.minRegisteredResourcesRatio", 1)
            .config("spark.locality.wait", 0)
            .config("spark.ui.enabled", false);
    settings.forEach(builder::config);
    Thread.currentThread().setContextClassLoader(pluginLoader(ownLoader));
    spark = builder.getOrCreate();
    log = new DriverLog();
    spark.sparkContext().addSparkListener(new Recorder());
    await(() -> liveExecutors().size() == executors);
    data.createViews(spark);
  }

  SparkSession spark() {
    return spark;
  }

  /** Runs a query, and checks its answer against stock Spark's. */
  FinalPlan run(int number) throws IOException {
    Query query = Query.tpch(number);
    StoredAnswers answers = new StoredAnswers(data);
    if (!answers.has(query)) {
      spark.conf().set("spark.bellows.enabled", false);
      answers.write(query, Execution.on(spark, query, plan -> {}).answer());
      spark.conf().set("spark.bellows.enabled", true);
    }
    drainEvents();
    tasks.clear();
    Execution execution =
        assertTimeoutPreemptively(HANG, () -> Execution.on(spark, query, plan -> {}));
    assertThat(
            Comparison.EXACT.difference(
                answers.read(query).orElseThrow(), execution.answer(), query.sortColumns()))
        .as(query.name())
        .isEmpty();
    drainEvents();
    return execution.plan();
  }

  /** Runs enough tasks that each executor has some. */
  <T> List<T> everywhere(Function<Integer, T> task) {
    List<Integer> numbers = IntStream.range(0, 8).boxed().toList();
    return JavaSparkContext.fromSparkContext(spark.sparkContext())
        .parallelize(numbers, numbers.size())
        .map(task)
        .collect();
  }

  /** One of the plugin's metrics, in the process that calls this. */
  static long gauge(String name) {
    Gauge<?> gauge =
        SparkEnv.get()
            .metricsSystem()
            .getSourcesByName("plugin.dev.bellows.BellowsPlugin")
            .head()
            .metricRegistry()
            .getGauges()
            .get(name);
    return ((Number) gauge.getValue()).longValue();
  }

  List<String> liveExecutors() {
    return CollectionConverters.asJava(spark.sparkContext().getExecutorIds());
  }

  static void await(BooleanSupplier condition) {
    long deadline = System.nanoTime() + HANG.toNanos();
    while (!condition.getAsBoolean()) {
      assertThat(System.nanoTime()).as("waiting for a condition").isLessThan(deadline);
      LockSupport.parkNanos(Duration.ofMillis(50).toNanos());
    }
  }

  @Override
  public void close() {
    log.close();
    spark.stop();
    Thread.currentThread().setContextClassLoader(ownLoader);
  }

  private void drainEvents() {
    try {
      spark.sparkContext().listenerBus().waitUntilEmpty();
    } catch (TimeoutException e) {
      throw new AssertionError(e);
    }
  }

  private static synchronized ClassLoader pluginLoader(ClassLoader parent)
      throws MalformedURLException {
    if (pluginLoader == null) {
      pluginLoader =
          new URLClassLoader(new URL[] {Project.current().pluginJar().toUri().toURL()}, parent);
    }
    return pluginLoader;
  }

  private final class Recorder extends SparkListener {
    @Override
    public void onTaskEnd(SparkListenerTaskEnd end) {
      tasks.add(end);
    }

    @Override
    public void onExecutorRemoved(SparkListenerExecutorRemoved removed) {
      executorsRemoved.add(removed.executorId());
    }
  }
}
