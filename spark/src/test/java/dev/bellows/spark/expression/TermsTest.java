package dev.bellows.spark.expression;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.bellows.engine.compute.Formula;
import dev.bellows.engine.task.Operators;
import dev.bellows.engine.task.TaskScope;
import dev.bellows.engine.term.Rows;
import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.device.FieldLayout;
import dev.bellows.spark.harness.Paragraph;
import dev.bellows.spark.harness.SharedSpark;
import dev.bellows.spark.harness.Tables;
import dev.bellows.spark.harness.UsesSharedSpark;
import dev.bellows.spark.harness.Values;
import dev.bellows.spark.interop.Scala;
import dev.bellows.spark.interop.Trees;
import dev.bellows.spark.row.ColumnRow;
import dev.bellows.spark.row.Layout;
import dev.bellows.spark.row.RowReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.types.DataTypeUtils;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/**
 * Runs the term of each line of terms.sql beside Spark's generated code, checking every row. A term
 * must give Spark's value or leave the row, and must do a fair share of the rows without Spark.
 */
@UsesSharedSpark
class TermsTest {
  private static final String ERROR = "an error";

  @TestFactory
  Stream<DynamicTest> agreesWithSpark() {
    return Paragraph.read("terms.sql").stream()
        .map(family -> dynamicTest(family.title(), () -> check(family)));
  }

  private static void check(Paragraph family) {
    String source = "SELECT * FROM " + family.arguments("from").get(0) + " LIMIT 4000";
    Tables.writeThoseIn(source);
    InternalRow[] rows =
        SharedSpark.with(
            SharedSpark.STOCK,
            () -> SharedSpark.get().sql(source).queryExecution().executedPlan().executeCollect());
    String[] texts =
        family.expand().stream().flatMap(copy -> copy.body().lines()).toArray(String[]::new);
    List<Paragraph.Choice> choices = new ArrayList<>(family.choices("vary"));
    choices.add(new Paragraph.Choice("spark.sql.ansi.enabled", List.of("true", "false")));
    for (Map<String, String> settings : Paragraph.Choice.variants(Map.of(), choices)) {
      assertThat(SharedSpark.with(settings, () -> faultsOf(source, texts, rows)))
          .as("%s", settings)
          .isEmpty();
    }
  }

  private static List<String> faultsOf(String source, String[] texts, InternalRow[] rows) {
    SparkSession.setActiveSession(SharedSpark.get());
    Dataset<Row> table =
        SharedSpark.get()
            .createDataFrame(
                SharedSpark.get().sql(source).javaRDD(), SharedSpark.get().sql(source).schema());
    Project project = (Project) table.selectExpr(texts).queryExecution().optimizedPlan();
    List<Attribute> input = Scala.list(project.child().output());
    List<String> faults = new ArrayList<>();
    for (Expression expression : Trees.expressions(project.projectList())) {
      try {
        check(Trees.withoutAlias(expression), input, rows);
      } catch (AssertionError | RuntimeException e) {
        faults.add(expression + ": " + e);
      }
    }
    return faults;
  }

  private static void check(Expression expression, List<Attribute> input, InternalRow[] rows) {
    Expression bound =
        Trees.replace(
            expression,
            part ->
                part instanceof Attribute read
                    ? new BoundReference(Trees.indexOf(input, read), read.dataType(), true)
                    : null);
    assertThat(new Translation(true).translate(bound).obstacles()).isEmpty();
    Formula formula = Formulas.of(expression, input);
    CountingScope scope = new CountingScope();
    Rows terms = new Rows(scope);
    List<DataType> types = Layout.dataTypes(input);
    Batch batch =
        new RowReader(
                Scala.seq(List.of(rows)).iterator(),
                types,
                Operators.firstOrdinals(types.size()),
                scope)
            .next();
    terms.reset(batch.columns, batch.rows);
    ColumnRow result = new ColumnRow();
    Column[] values = {terms.valueOf(formula.term())};
    UnsafeProjection spark = UnsafeProjection.create(bound);
    for (int row = 0; row < batch.rows; row++) {
      String expected = describe(spark, rows[row], expression.dataType());
      if (!terms.left().get(row)) {
        assertThat(describe(result.at(values, row), expression.dataType()))
            .as("for %s", Values.ofRow(rows[row], DataTypeUtils.fromAttributes(Scala.seq(input))))
            .isEqualTo(expected);
      } else if (formula.pure()) {
        assertThat(expected).as("a pure formula").isNotEqualTo(ERROR);
      }
    }
    assertThat(batch.rows - scope.checks)
        .as("rows done without Spark")
        .isGreaterThan(batch.rows / 50);
    assertThat(terms.left().cardinality()).as("rows left").isLessThan(batch.rows * 24 / 25);
  }

  private static String describe(UnsafeProjection spark, InternalRow row, DataType type) {
    try {
      return describe(spark.apply(row), type);
    } catch (Exception e) {
      return ERROR;
    }
  }

  /** Nested values are keys by their bytes, so those must be Spark's too. */
  private static String describe(InternalRow row, DataType type) {
    boolean nested = Layout.of(type) == FieldLayout.BYTES && !Layout.canCompare(type);
    return Values.of(row, 0, type) + (nested ? Values.of(row, 0, DataTypes.BinaryType) : "");
  }

  /** A term checks for cancellation before each row that it hands to Spark. */
  private static final class CountingScope implements TaskScope {
    private int checks;

    @Override
    public void checkCancelled() {
      checks++;
    }

    @Override
    public int partitionIndex() {
      return 0;
    }

    @Override
    public Grant openGrant() {
      throw new UnsupportedOperationException();
    }

    @Override
    public ScratchFile newScratchFile() {
      throw new UnsupportedOperationException();
    }

    @Override
    public void onEnd(Runnable cleanup) {}
  }
}
