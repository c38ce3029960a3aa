package dev.bellows.spark.parquet;

import dev.bellows.kernel.column.Type;
import dev.bellows.parquet.ColumnRequest;
import dev.bellows.parquet.Conversion;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type.Repetition;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat;
import org.apache.spark.sql.execution.datasources.parquet.ParquetUtils;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Finds, by name, the field of a file that holds each column of a scan. */
final class SchemaMatcher implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final String DEFAULT_VALUE_KEY = "EXISTS_DEFAULT";

  private final StructField[] fields;
  private final boolean caseSensitive;
  private final boolean hasFieldIds;
  private final boolean readsByFieldId;
  private final boolean ignoresMissingFieldIds;

  SchemaMatcher(StructType required, SQLConf conf) {
    hasFieldIds = ParquetUtils.hasFieldIds(required);
    fields = required.fields();
    caseSensitive = conf.caseSensitiveAnalysis();
    readsByFieldId = conf.parquetFieldIdReadEnabled();
    ignoresMissingFieldIds = conf.ignoreMissingParquetFieldId();
  }

  DataType type(int column) {
    return fields[column].dataType();
  }

  List<ColumnRequest> match(MessageType file, Configuration configuration)
      throws DeclinedException {
    if (hasFieldIds) {
      checkFieldIds(file, configuration);
    }
    Map<String, List<org.apache.parquet.schema.Type>> byName = new HashMap<>();
    for (org.apache.parquet.schema.Type stored : file.getFields()) {
      byName.computeIfAbsent(normalize(stored.getName()), name -> new ArrayList<>()).add(stored);
    }
    List<ColumnRequest> requests = new ArrayList<>();
    for (StructField field : fields) {
      requests.add(request(field, byName.getOrDefault(normalize(field.name()), List.of())));
    }
    return requests;
  }

  /** A read option overrides the session's setting, and arrives in the Hadoop configuration. */
  private void checkFieldIds(MessageType file, Configuration configuration)
      throws DeclinedException {
    if (configuration.getBoolean(SQLConf.PARQUET_FIELD_ID_READ_ENABLED().key(), readsByFieldId)) {
      throw new DeclinedException("columns are matched by field id");
    }
    String ignoreKey = SQLConf.IGNORE_MISSING_PARQUET_FIELD_ID().key();
    if (!configuration.getBoolean(ignoreKey, ignoresMissingFieldIds)
        && file.getFields().stream().allMatch(field -> field.getId() == null)) {
      throw new DeclinedException("the schema has field ids and the file has none");
    }
  }

  private String normalize(String name) {
    return caseSensitive ? name : name.toLowerCase(Locale.ROOT);
  }

  private static ColumnRequest request(
      StructField field, List<org.apache.parquet.schema.Type> candidates) throws DeclinedException {
    Type type = TypeRules.columnType(field.dataType());
    if (type == null) {
      throw decline(field, "has the type " + field.dataType().simpleString());
    }
    if (field.name().equals(ParquetFileFormat.ROW_INDEX_TEMPORARY_COLUMN_NAME())) {
      throw decline(field, "is the row index");
    }
    if (candidates.isEmpty()) {
      if (!field.nullable() || field.metadata().contains(DEFAULT_VALUE_KEY)) {
        throw decline(field, "is missing, and does not default to null");
      }
      return new ColumnRequest.Missing(type, field.name());
    }
    if (candidates.size() > 1) {
      throw decline(field, "matches several fields of the file");
    }
    return storedRequest(field, type, candidates.get(0));
  }

  private static ColumnRequest storedRequest(
      StructField field, Type type, org.apache.parquet.schema.Type stored)
      throws DeclinedException {
    if (!stored.isPrimitive() || stored.isRepetition(Repetition.REPEATED)) {
      throw decline(field, "is nested in the file");
    }
    Conversion conversion = TypeRules.conversion(stored.asPrimitiveType(), field.dataType());
    if (conversion == null) {
      throw decline(field, "is " + field.dataType().simpleString() + " but stored as " + stored);
    }
    int precision = field.dataType() instanceof DecimalType decimal ? decimal.precision() : 0;
    return new ColumnRequest.Stored(type, stored.getName(), conversion, precision);
  }

  private static DeclinedException decline(StructField field, String problem) {
    return new DeclinedException("column " + field.name() + " " + problem);
  }
}
