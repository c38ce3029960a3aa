package dev.bellows.spark.expression;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.bellows.engine.compute.Formula;
import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.column.BatchBuilder;
import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.device.FieldLayout;
import dev.bellows.kernel.expression.Evaluator;
import dev.bellows.spark.harness.Paragraph;
import dev.bellows.spark.harness.SharedSpark;
import dev.bellows.spark.harness.Tables;
import dev.bellows.spark.harness.UsesSharedSpark;
import dev.bellows.spark.harness.Values;
import dev.bellows.spark.interop.Scala;
import dev.bellows.spark.interop.Trees;
import dev.bellows.spark.row.Layout;
import dev.bellows.spark.row.RowReader;
import dev.bellows.spark.row.RowWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.spark.SparkThrowable;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.types.DataType;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/**
 * Runs the kernel of each line of kernels.sql beside Spark's generated code. A query would stop at
 * its first error; this checks every row. A kernel must give Spark's value or leave the row.
 */
@UsesSharedSpark
class KernelsTest {
  private static final long UNFINISHED = dev.bellows.kernel.expression.Expression.UNFINISHED;
  private static final String ROWS = "SELECT * FROM edges WHERE id < 1500";
  private static final String ERROR = "an error";

  private static InternalRow[] rows;

  @BeforeAll
  static void readRows() {
    Tables.writeThoseIn(ROWS);
    rows =
        SharedSpark.with(
            SharedSpark.STOCK,
            () -> SharedSpark.get().sql(ROWS).queryExecution().executedPlan().executeCollect());
  }

  @TestFactory
  Stream<DynamicTest> agreesWithSpark() {
    return Paragraph.read("kernels.sql").stream()
        .flatMap(family -> Stream.of(true, false).map(ansi -> test(family, ansi)));
  }

  private static DynamicTest test(Paragraph family, boolean ansi) {
    List<String> texts = family.expand().stream().flatMap(copy -> copy.body().lines()).toList();
    Map<String, String> settings = Map.of("spark.sql.ansi.enabled", String.valueOf(ansi));
    return dynamicTest(
        family.title() + (ansi ? ", ANSI" : ""),
        () -> assertThat(SharedSpark.with(settings, () -> faultsOf(texts))).isEmpty());
  }

  private static List<String> faultsOf(List<String> texts) {
    SparkSession.setActiveSession(SharedSpark.get());
    var query = SharedSpark.get().table("edges").selectExpr(texts.toArray(String[]::new));
    Project project = (Project) query.queryExecution().optimizedPlan();
    List<Attribute> input = Scala.list(project.child().output());
    List<String> faults = new ArrayList<>();
    for (Expression expression : Trees.expressions(project.projectList())) {
      try {
        check(expression, input);
      } catch (AssertionError | RuntimeException e) {
        faults.add(expression + ": " + e);
      }
    }
    return faults;
  }

  private static void check(Expression expression, List<Attribute> input) {
    Formula formula = Formulas.of(expression, input);
    assertThat(formula.kernel()).as("the kernel").isNotNull();
    UnsafeProjection spark =
        UnsafeProjection.create(Scala.seq(List.of(expression)), Scala.seq(input));
    Check check = new Check(formula, expression.dataType(), Layout.dataTypes(input), spark);
    // A batch with no null runs a variant of its own.
    int finished =
        check.run(row -> formula.inputs().stream().anyMatch(row::isNullAt) || row.getLong(0) < 500)
            + check.run(row -> formula.inputs().stream().noneMatch(row::isNullAt));
    assertThat(finished).as("rows that the kernel finished").isPositive();
  }

  private record Check(
      Formula formula, DataType type, List<DataType> inputTypes, UnsafeProjection spark) {
    /** Returns how many rows the kernel finished. */
    int run(Predicate<InternalRow> chosen) {
      List<InternalRow> sample = Stream.of(rows).filter(chosen).toList();
      Evaluator kernel = new Evaluator(formula.kernel());
      Column[] result = {kernel.evaluate(toBatch(sample).columns, sample.size())};
      RowWriter writer = new RowWriter(List.of(type));
      int finished = 0;
      for (int row = 0; row < sample.size(); row++) {
        InternalRow source = sample.get(row);
        if (!kernel.leftUnfinished() || result[0].values[row] != UNFINISHED) {
          assertThat(Values.of(writer.write(result, row), 0, type))
              .as(() -> "the value for " + operands(source))
              .isEqualTo(expected(source));
          finished++;
        } else if (formula.pure()) {
          assertThat(expected(source)).as("a pure formula").isNotEqualTo(ERROR);
        }
      }
      return finished;
    }

    private Batch toBatch(List<InternalRow> sample) {
      BatchBuilder batch = new BatchBuilder(Layout.typesOf(inputTypes));
      for (int column : formula.inputs()) {
        FieldLayout layout = Layout.of(inputTypes.get(column));
        sample.forEach(
            row -> RowReader.append((UnsafeRow) row, column, layout, batch.column(column)));
      }
      batch.endRows(sample.size());
      return batch.view();
    }

    private String expected(InternalRow row) {
      try {
        return Values.of(spark.apply(row), 0, type);
      } catch (RuntimeException e) {
        assertThat(e).isInstanceOfAny(SparkThrowable.class, ArithmeticException.class);
        return ERROR;
      }
    }

    private List<String> operands(InternalRow row) {
      return formula.inputs().stream().map(i -> Values.of(row, i, inputTypes.get(i))).toList();
    }
  }
}
