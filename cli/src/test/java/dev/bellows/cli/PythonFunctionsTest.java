package dev.bellows.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.bellows.bench.Project;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the jar in the PySpark that BELLOWS_PYSPARK_HOME names. */
@Tag("long")
class PythonFunctionsTest {
  private static final String SCRIPT =
      """
      import pandas
      from pyspark.sql import SparkSession
      from pyspark.sql.functions import pandas_udf

      spark = SparkSession.builder.getOrCreate()
      spark.sql("SELECT id, 'é' || nullif(id % 9, 4) AS name, array(id, 1) AS pair FROM range(20000)").write.parquet("rows")
      spark.read.parquet("rows").createOrReplaceTempView("rows")
      spark.udf.register("label", lambda name, pair: name and name * (sum(pair) % 3))


      @pandas_udf("long")
      def doubled(ids: pandas.Series) -> pandas.Series:
          return ids * 2


      spark.udf.register("doubled", doubled)
      answers = []
      for enabled in ("false", "true"):
          spark.conf.set("spark.bellows.enabled", enabled)
          result = spark.sql("SELECT label(name, pair), sum(doubled(id)) FROM rows WHERE doubled(id) % 7 > 1 GROUP BY 1 ORDER BY 1")
          answers.append(result.collect())
      print("rows", len(answers[0]), "same", answers[0] == answers[1])
      result.explain()
      """;

  @Test
  void giveSparksAnswersBetweenOurOperators(@TempDir Path folder) throws Exception {
    String home = System.getenv("BELLOWS_PYSPARK_HOME");
    assumeTrue(home != null, "BELLOWS_PYSPARK_HOME does not name an environment with PySpark 4.1");
    Files.writeString(folder.resolve("job.py"), SCRIPT);
    ProcessBuilder submit =
        new ProcessBuilder(
                home + "/bin/spark-submit",
                "--master",
                "local[2]",
                "--jars",
                Project.current().pluginJar().toString(),
                "--conf",
                "spark.plugins=dev.bellows.BellowsPlugin",
                "--conf",
                "spark.ui.enabled=false",
                "job.py")
            .directory(folder.toFile());
    submit.environment().remove("SPARK_HOME");
    submit.environment().put("PYSPARK_PYTHON", home + "/bin/python");
    Outcome outcome = Outcome.of(submit);
    assertThat(outcome.output())
        .as(outcome.errors())
        .contains(
            "rows 7 same True",
            "BatchEvalPython",
            "ArrowEvalPython",
            "BellowsScan",
            "BellowsHashAggregate",
            "BellowsSort");
  }
}
