package dev.bellows.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellows.bench.result.Answer;
import dev.bellows.bench.result.Execution;
import dev.bellows.bench.result.FinalPlan;
import dev.bellows.bench.result.QueryRun;
import dev.bellows.bench.result.StoredAnswers;
import dev.bellows.bench.suite.Query;
import dev.bellows.bench.suite.Suite;
import dev.bellows.bench.suite.TableFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The generator, and the checks that the benchmark relies on, tried on Spark's own plans. */
class StockSparkTest {
  @TempDir static Path folder;
  private static SparkSession spark;
  private static TableFolder data;

  @BeforeAll
  static void generateAfterAnInterruption() throws IOException {
    spark = EmbeddedSpark.stock();
    data = new TableFolder(Suite.TPCH, folder.resolve("with space"));
    Path leftover = Files.createDirectories(data.folder().resolve("lineitem.unfinished"));
    Files.writeString(leftover.resolve("part-0.parquet"), "cut short");
    data.generate(spark, 0.01, System.err);
    data.createViews(spark);
  }

  @AfterAll
  static void stop() {
    spark.stop();
  }

  @Test
  void tablesAreComplete() throws IOException {
    assertThat(data.scale()).hasValue(0.01);
    assertThat(data.tableNames())
        .extracting(table -> spark.table(table).count())
        .containsExactlyInAnyOrder(5L, 25L, 100L, 1_500L, 2_000L, 8_000L, 15_000L, 60_175L);
  }

  @Test
  void keysMoneyAndDatesHaveTheirTypes() {
    var first =
        spark.sql(
            "SELECT l_orderkey, l_quantity, l_discount, l_shipdate FROM lineitem"
                + " WHERE l_orderkey = 1 AND l_linenumber = 1");
    List<Row> rows = first.collectAsList();
    Answer answer = Answer.of(first.schema(), rows);
    assertThat(answer.types()).containsExactly("BIGINT", "DECIMAL(15,2)", "DECIMAL(15,2)", "DATE");
    assertThat(answer.rows()).containsExactly(List.of("1", "17.00", "0.04", "1996-03-13"));
  }

  @Test
  void everySortKeyIsAnOutputColumn() {
    assertThat(Query.tpch(3).sortColumns()).containsExactly("revenue", "o_orderdate");
    for (Query query : Suite.TPCH.queries()) {
      assertThat(List.of(spark.sql(query.text()).columns())).containsAll(query.sortColumns());
    }
  }

  @Test
  void stockOperatorsAreFoundInsideStagesAndSubqueries() {
    var query = spark.sql("SELECT (SELECT max(r_name) FROM region WHERE r_regionkey > 1)");
    query.collectAsList();
    assertThat(FinalPlan.of(query.queryExecution().executedPlan()).stockOperators("Bellows"))
        .contains("Scan parquet", "Filter", "Exchange")
        .noneMatch(name -> name.matches(".*(Stage|Subquery|Adaptive).*"));
  }

  @Test
  void theRefereeRejectsWrongAnswersAndUnacceleratedPlans() throws IOException {
    Query query = Query.tpch(6);
    Execution stock = Execution.on(spark, query, plan -> {});
    QueryRun run = new QueryRun(query, 1, stock, null, 0);
    StoredAnswers answers = new StoredAnswers(data);
    Referee referee = new Referee(answers);
    assertThat(referee.problems(Engine.SPARK, run))
        .singleElement()
        .asString()
        .contains("no answer");

    answers.write(query, stock.answer());
    assertThat(referee.problems(Engine.SPARK, run)).isEmpty();
    for (Engine engine : List.of(Engine.BELLOWS, Engine.COMET)) {
      assertThat(referee.problems(engine, run)).singleElement().asString().contains("Scan parquet");
    }

    Answer right = stock.answer();
    answers.write(query, new Answer(right.columns(), right.types(), List.of(List.of("1.0000"))));
    assertThat(referee.problems(Engine.DUCKDB, run)).singleElement().asString().contains("wrong");
  }
}
