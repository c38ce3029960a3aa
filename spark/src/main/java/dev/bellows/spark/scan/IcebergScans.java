package dev.bellows.spark.scan;

import dev.bellows.spark.Settings;
import dev.bellows.spark.interop.Scala;
import dev.bellows.spark.interop.Trees;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.DynamicPruning;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.types.DataTypeUtils;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.SparkStrategy;
import org.apache.spark.sql.execution.datasources.FileSourceStrategy;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2ScanRelation;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.MetadataBuilder;
import org.apache.spark.sql.types.StructType;
import scala.Option;
import scala.collection.immutable.Seq;

/**
 * Reads the files that an Iceberg scan has chosen as plain Parquet, where that is exact. Iceberg
 * leaves Spark every filter that its choice of files does not settle.
 */
public final class IcebergScans extends SparkStrategy {
  private static final String SCAN = "org.apache.iceberg.spark.source.SparkBatchQueryScan";
  private static final String HADOOP_FILES = "org.apache.iceberg.hadoop.HadoopFileIO";

  /** Iceberg changes any other name as it writes a file. */
  private static final Pattern PLAIN_NAME = Pattern.compile("[A-Za-z_]\\w*");

  private static final Pattern PLAIN_TYPE =
      Pattern.compile(
          "boolean|int|long|float|double|date|timestamp|timestamptz|string|binary|decimal\\(.*");

  private static final Map<String, String> OPTIONS =
      Map.of(
          "spark.sql.parquet.fieldId.read.enabled",
          "true",
          "datetimeRebaseMode",
          "CORRECTED",
          "ignoreCorruptFiles",
          "false",
          "ignoreMissingFiles",
          "false");

  private final SparkSession session;

  public IcebergScans(SparkSession session) {
    this.session = session;
  }

  @Override
  public Seq<SparkPlan> apply(LogicalPlan plan) {
    try {
      return overParquet(plan).map(FileSourceStrategy::apply).orElseGet(() -> Scala.seq(List.of()));
    } catch (IllegalStateException anotherVersion) {
      return Scala.seq(List.of());
    }
  }

  /** Only Iceberg's own scan can prune its files by a join's keys. */
  private Optional<LogicalPlan> overParquet(LogicalPlan plan) {
    if (plan instanceof DataSourceV2ScanRelation scan) {
      return new Foreign(scan.scan()).isA(SCAN) && Settings.enabled(SQLConf.get())
          ? asParquet(scan)
          : Optional.empty();
    }
    boolean passes =
        plan instanceof Project
            || (plan instanceof Filter filter
                && !Trees.anyMatch(filter.condition(), DynamicPruning.class::isInstance));
    return passes
        ? overParquet(plan.children().head())
            .map(child -> plan.withNewChildren(Scala.seq(List.of(child))))
        : Optional.empty();
  }

  private Optional<LogicalPlan> asParquet(DataSourceV2ScanRelation relation) {
    Foreign scan = new Foreign(relation.scan());
    Foreign table = scan.call("table");
    if (relation.isStreaming()
        || relation.keyGroupedPartitioning().exists(Seq::nonEmpty)
        || !isOnHadoop(table)
        || !hasAllSchemas(table)) {
      return Optional.empty();
    }
    List<AttributeReference> columns = withIds(Scala.list(relation.output()), table);
    List<Foreign> tasks = scan.call("tasks").items();
    if (columns.size() < relation.output().size()
        || !tasks.stream().allMatch(IcebergScans::isPlainFile)) {
      return Optional.empty();
    }
    ListedFiles files =
        new ListedFiles(
            new Path(table.call("location").text()),
            tasks.stream().map(task -> statusOf(task.call("file"))).toList());
    HadoopFsRelation parquet =
        new HadoopFsRelation(
            files,
            new StructType(),
            DataTypeUtils.fromAttributes(Scala.seq(columns)),
            Option.empty(),
            new ParquetFileFormat(),
            Scala.map(OPTIONS),
            session);
    return Optional.of(
        new LogicalRelation(parquet, Scala.seq(columns), Option.empty(), false, Option.empty()));
  }

  /**
   * With the session's own settings and credentials. Files that were imported have a mapping of
   * names, and may lack columns.
   */
  private static boolean isOnHadoop(Foreign table) {
    return table.call("io").isA(HADOOP_FILES)
        && !((Map<?, ?>) Objects.requireNonNull(table.call("properties").value()))
            .containsKey("schema.name-mapping.default")
        && !SQLConf.get()
            .getAllConfs()
            .keys()
            .exists(key -> key.matches("spark\\.sql\\.catalog\\.[^.]+\\.hadoop\\..*"));
  }

  /** They are numbered from 0. Once one has been cleaned away, a file's names may mean anything. */
  private static boolean hasAllSchemas(Foreign table) {
    List<Foreign> schemas = table.call("schemas").items();
    return schemas.stream()
        .allMatch(schema -> Integer.parseInt(schema.call("schemaId").text()) < schemas.size());
  }

  /**
   * Leaves out a column that is not plain, or whose name, id and type have not always gone
   * together: Spark's filters go by name.
   */
  private static List<AttributeReference> withIds(List<AttributeReference> columns, Foreign table) {
    List<Foreign> known =
        table.call("schemas").items().stream()
            .flatMap(schema -> schema.call("columns").items().stream())
            .toList();
    Map<String, List<Foreign>> byName =
        known.stream()
            .collect(
                Collectors.groupingBy(
                    column -> column.call("name").text().toLowerCase(Locale.ROOT)));
    Map<Foreign, List<Foreign>> byId =
        known.stream().collect(Collectors.groupingBy(column -> column.call("fieldId")));
    List<AttributeReference> identified = new ArrayList<>();
    for (AttributeReference column : columns) {
      List<Foreign> forms = byName.getOrDefault(column.name().toLowerCase(Locale.ROOT), List.of());
      Foreign id = forms.isEmpty() ? null : forms.get(0).call("fieldId");
      if (id != null
          && Stream.concat(forms.stream(), byId.getOrDefault(id, List.of()).stream())
              .allMatch(form -> isPlain(form) && agree(form, forms.get(0)))) {
        identified.add(
            column.withMetadata(
                new MetadataBuilder()
                    .putLong("parquet.field.id", Long.parseLong(id.text()))
                    .build()));
      }
    }
    return identified;
  }

  private static boolean agree(Foreign one, Foreign other) {
    return Stream.of("fieldId", "name", "type")
        .allMatch(part -> one.call(part).equals(other.call(part)));
  }

  private static boolean isPlain(Foreign column) {
    return PLAIN_NAME.matcher(column.call("name").text()).matches()
        && PLAIN_TYPE.matcher(column.call("type").text()).matches()
        && column.call("initialDefault").value() == null;
  }

  private static boolean isPlainFile(Foreign task) {
    Foreign file = task.call("file");
    return task.call("isDataTask").text().equals("false")
        && task.call("deletes").items().isEmpty()
        && file.call("format").text().equals("PARQUET")
        && file.call("keyMetadata").value() == null
        && task.call("length").equals(file.call("fileSizeInBytes"));
  }

  private static FileStatus statusOf(Foreign file) {
    return new FileStatus(
        Long.parseLong(file.call("fileSizeInBytes").text()),
        false,
        0,
        0,
        0,
        new Path(file.call("location").text()));
  }
}
