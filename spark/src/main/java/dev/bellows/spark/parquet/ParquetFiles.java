package dev.bellows.spark.parquet;

import dev.bellows.parquet.ColumnRequest;
import dev.bellows.parquet.ParquetFile;
import dev.bellows.parquet.RowGroups;
import dev.bellows.spark.row.Layout;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.execution.datasources.parquet.ParquetOptions;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.sources.Filter;

/** Opens the files of one scan, declining each that would not be read exactly as Spark reads it. */
public final class ParquetFiles implements Serializable {
  private static final long serialVersionUID = 1L;

  /** Hadoop settings that change what parquet-java returns. */
  private static final List<String> UNSUPPORTED_SETTINGS =
      List.of("parquet.crypto.factory.class", "parquet.private.read.filter.predicate");

  private final boolean vectorizedReaderEnabled;
  private final SchemaMatcher schema;
  private final TimeRules timeRules;
  private final RowGroupPruner pruner;
  private final SharedConfiguration hadoopConf;

  private ParquetFiles(
      FileSourceScanExec scan, List<Filter> pushedFilters, SharedConfiguration hadoopConf) {
    SQLConf conf = scan.relation().sparkSession().sessionState().conf();

    this.vectorizedReaderEnabled =
        conf.parquetVectorizedReaderEnabled()
            && (conf.parquetVectorizedReaderNestedColumnEnabled()
                || scan.requiredSchema()
                    .forall(field -> Shapes.partsOf(Layout.sqlType(field.dataType())).isEmpty()));
    this.schema = new SchemaMatcher(scan.requiredSchema(), conf);
    this.timeRules = TimeRules.of(new ParquetOptions(scan.relation().options(), conf), conf);
    this.pruner = new RowGroupPruner(pushedFilters, conf);
    this.hadoopConf = hadoopConf;
  }

  /** Runs on the driver, and captures the settings and options that matter. */
  public static ParquetFiles of(
      FileSourceScanExec scan, List<Filter> pushedFilters, SharedConfiguration hadoopConf) {
    return new ParquetFiles(scan, pushedFilters, hadoopConf);
  }

  /** Runs on an executor. A file whose footer cannot be read is declined. */
  public Opened open(PartitionedFile file) throws IOException {
    Configuration configuration = hadoopConf.get();
    ParquetFile parquet = null;
    Opened opened = null;
    try {
      checkSettings(configuration);
      long end = file.start() + file.length();
      parquet = ParquetFile.open(file.toPath(), configuration, file.start(), end);
      opened = read(parquet, configuration);
      return opened;
    } catch (DeclinedException e) {
      return new Opened.Declined(e.reason);
    } catch (Exception e) {
      return new Opened.Declined("the footer cannot be read or matched: " + e);
    } finally {
      if (parquet != null && opened == null) {
        parquet.close();
      }
    }
  }

  private void checkSettings(Configuration configuration) throws DeclinedException {

    if (!vectorizedReaderEnabled) {
      throw new DeclinedException("Spark's vectorized reader is off");
    }
    for (String setting : UNSUPPORTED_SETTINGS) {
      if (configuration.get(setting) != null) {
        throw new DeclinedException(setting + " is set");
      }
    }
  }

  private Opened read(ParquetFile parquet, Configuration configuration) throws DeclinedException {
    List<BlockMetaData> rowGroups = pruner.prune(parquet, timeRules, configuration);
    List<ColumnRequest> requests =
        schema.match(
            parquet.metadata().getSchema(),
            configuration,
            (type, column) -> timeRules.rebase(type, column, parquet.metadata(), rowGroups));
    Optional<String> obstacle = parquet.obstacle(rowGroups, requests);
    if (obstacle.isPresent()) {
      throw new DeclinedException(obstacle.get());
    }
    return new Opened.Source(
        new RowGroups(
            parquet, rowGroups, requests, pruner.pageFilter(parquet, timeRules, configuration)));
  }
}
