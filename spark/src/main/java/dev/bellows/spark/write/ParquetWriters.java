package dev.bellows.spark.write;

import dev.bellows.engine.compute.Failure;
import dev.bellows.engine.hash.ValueTable;
import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.Type;
import dev.bellows.parquet.write.Interner;
import dev.bellows.parquet.write.ParquetOutput;
import dev.bellows.parquet.write.WriteOptions;
import dev.bellows.spark.parquet.Shapes;
import java.io.IOException;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.hadoop.ParquetOutputFormat;
import org.apache.parquet.hadoop.api.WriteSupport;
import org.apache.parquet.hadoop.codec.CodecConfig;
import org.apache.spark.sql.execution.datasources.parquet.ParquetWriteSupport;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;

/** Opens files with the schema, metadata and layout that Spark's writer would give them. */
final class ParquetWriters {
  /** Those that we follow, and those of readers. */
  private static final Pattern KNOWN =
      Pattern.compile(
          "parquet\\.(compression(\\.codec\\.zstd\\..*)?|(block|page|dictionary\\.page)\\.size|enable\\.dictionary|page\\.row\\.count\\.limit"
              + "|write\\.support\\.class|summary\\.metadata\\.level|enable\\.summary-metadata|(filter|read|hadoop\\.vectored)\\..*|page\\.verify-checksum\\.enabled)");

  private ParquetWriters() {}

  static Optional<String> unknownSetting(Configuration configuration) {
    return configuration.getPropsWithPrefix("parquet.").keySet().stream()
        .map(key -> "parquet." + key)
        .filter(
            key ->
                !KNOWN.matcher(key).matches()
                    && !(key.equals(ParquetOutputFormat.WRITER_VERSION)
                        && configuration.get(key).matches("v1|PARQUET_1_0")))
        .findFirst();
  }

  static ParquetOutput open(String path, TaskAttemptContext context) {
    Configuration configuration = context.getConfiguration();
    WriteSupport.WriteContext spark = new ParquetWriteSupport().init(configuration);
    StructType fields =
        (StructType) DataType.fromJson(configuration.get(ParquetWriteSupport.SPARK_ROW_SCHEMA()));
    WriteOptions options =
        new WriteOptions(
            CodecConfig.from(context).getCodec(),
            ParquetOutputFormat.getLongBlockSize(configuration),
            ParquetOutputFormat.getPageSize(configuration),
            Math.max(
                1,
                configuration.getInt(
                    ParquetOutputFormat.PAGE_ROW_COUNT_LIMIT,
                    ParquetProperties.DEFAULT_PAGE_ROW_COUNT_LIMIT)),
            ParquetOutputFormat.getDictionaryPageSize(configuration),
            ParquetOutputFormat.getEnableDictionary(configuration)
                ? ParquetWriters::newInterner
                : null);
    try {
      return new ParquetOutput(
          new org.apache.hadoop.fs.Path(path),
          configuration,
          spark.getSchema(),
          Shapes.forWriting(fields, spark.getSchema()),
          spark.getExtraMetaData(),
          options);
    } catch (IOException e) {
      throw Failure.rethrow(e);
    }
  }

  private static Interner newInterner(Type type) {
    ValueTable table = new ValueTable(type);
    return new Interner() {
      @Override
      public void intern(Column values, int count, int[] ids) {
        table.insert(values, count, ids);
      }

      @Override
      public Batch entries() {
        return table.values();
      }
    };
  }
}
