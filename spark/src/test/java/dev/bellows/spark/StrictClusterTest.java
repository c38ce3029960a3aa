package dev.bellows.spark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellows.spark.harness.FinalPlan;
import dev.bellows.spark.harness.Outcome;
import dev.bellows.spark.harness.SharedSpark;
import dev.bellows.spark.harness.Tables;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.storage.StorageLevel;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;

/** These settings need a Spark of their own, so this runs last. */
@Order(Integer.MAX_VALUE)
class StrictClusterTest {
  private static final String QUERY =
      """
      SELECT /*+ BROADCAST(i), MERGE(b) */ a.v, count(*), max(b.name) FROM large a
      JOIN large b ON a.k = b.id JOIN items i ON a.v = i.id WHERE i.v < 40
      GROUP BY a.v ORDER BY 2, 1""";

  private static final AtomicInteger FAILURES = new AtomicInteger();

  @AfterAll
  static void stopSpark() {
    SharedSpark.get().stop();
  }

  @Test
  void needsNoKryoRegistrationAndEncryptsItsFiles() {
    SharedSpark.restart(
        Map.of(
            "spark.serializer", "org.apache.spark.serializer.KryoSerializer",
            "spark.kryo.registrationRequired", "true",
            "spark.io.encryption.enabled", "true",
            "spark.bellows.joinFilters.minScanSize", "0",
            "spark.bellows.memory.maxOperatorSize", "1"));
    Tables.writeThoseIn(QUERY);
    FinalPlan plan = Outcome.compare(() -> SharedSpark.get().sql(QUERY));
    plan.assertHas("BellowsBroadcastHashJoin", "BellowsShuffledHashJoin", "BellowsSort");
    assertThat(plan.metric("spillSize")).isPositive();
    assertThat(plan.metric("joinFilteredRows")).isPositive();

    Outcome.compare(
            () ->
                SharedSpark.get()
                    .sql("SELECT k, count(*) FROM VALUES (1), (2), (1) t(k) GROUP BY k"))
        .assertHas("BellowsLocalTableScan");
    SharedSpark.get().catalog().cacheTable("items", StorageLevel.DISK_ONLY());
    Outcome.compare(() -> SharedSpark.get().sql(QUERY)).assertHas("TableCacheQueryStage");
  }

  @Test
  void aWriteThatRunsAgainLeavesEachRowOnce() {
    SharedSpark.restart(Map.of("spark.master", "local[2,2]"));
    SharedSpark.get().udf().register("flaky", flaky(), DataTypes.LongType);
    Tables.writeThoseIn("facts");
    String place = SharedSpark.newDirectory() + "/written";
    FinalPlan plan =
        FinalPlan.ofAction(
            () ->
                SharedSpark.get()
                    .sql("SELECT flaky(id) AS id, name FROM facts")
                    .write()
                    .option("maxRecordsPerFile", 1000)
                    .parquet(place));
    assertThat(plan.metric("columnarRows")).isEqualTo(12_000);
    assertThat(FAILURES).hasPositiveValue();
    Outcome.of(() -> SharedSpark.get().read().parquet(place), SharedSpark.STOCK)
        .assertSameRows(Outcome.of("SELECT id, name FROM facts", SharedSpark.STOCK), false);
  }

  private static UDF1<Long, Long> flaky() {
    FAILURES.set(0);
    return id -> {
      if (id % 3000 == 2999 && TaskContext.get().attemptNumber() == 0) {
        FAILURES.incrementAndGet();
        throw new IllegalStateException("the first attempt fails");
      }
      return id;
    };
  }

  @Test
  void losesAndRepeatsNoRowWhenTasksRunAgain() {
    SharedSpark.restart(
        Map.of("spark.master", "local[2,2]", "spark.bellows.joinFilters.minScanSize", "0"));
    SharedSpark.get().udf().register("flaky", flaky(), DataTypes.LongType);
    String query =
        """
        SELECT /*+ MERGE(i) */ f.v, count(*), sum(flaky(f.id)) FROM items i
        JOIN (SELECT /*+ REPARTITION(4) */ id, v FROM facts WHERE flaky(id) >= 0) f ON f.v = i.v
        WHERE i.id < 40 GROUP BY f.v""";
    Tables.writeThoseIn(query);
    SharedSpark.get().sql(query).collectAsList();
    assertThat(FAILURES).hasPositiveValue();
    Outcome.compare(() -> SharedSpark.get().sql(query))
        .assertHas("BellowsShuffledHashJoin", "BellowsHashAggregate");
  }
}
