package dev.bellows.spark.parquet;

import dev.bellows.parquet.ColumnRequest;
import dev.bellows.parquet.Shape;
import dev.bellows.spark.interop.Scala;
import dev.bellows.spark.row.Layout;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongUnaryOperator;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.schema.MessageType;
import org.apache.spark.internal.config.ConfigEntry;
import org.apache.spark.sql.execution.datasources.VariantMetadata;
import org.apache.spark.sql.execution.datasources.parquet.ParquetColumn;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat;
import org.apache.spark.sql.execution.datasources.parquet.ParquetReadSupport;
import org.apache.spark.sql.execution.datasources.parquet.ParquetToSparkSchemaConverter;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import scala.Option;

/** Finds the file's columns that hold each of a scan's. Spark's own code matches names and ids. */
final class SchemaMatcher implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final String DEFAULT_VALUE_KEY = "EXISTS_DEFAULT";

  /** Levels are held in bytes. */
  private static final int MAX_LEVEL = 100;

  /** A read option overrides these, and arrives in the Hadoop configuration. */
  private static final List<ConfigEntry<?>> OPTIONS =
      List.of(SQLConf.PARQUET_FIELD_ID_READ_ENABLED(), SQLConf.IGNORE_MISSING_PARQUET_FIELD_ID());

  private static final List<ConfigEntry<?>> SETTINGS =
      List.of(
          SQLConf.CASE_SENSITIVE(),
          SQLConf.PARQUET_BINARY_AS_STRING(),
          SQLConf.PARQUET_INT96_AS_TIMESTAMP(),
          SQLConf.PARQUET_INFER_TIMESTAMP_NTZ_ENABLED(),
          SQLConf.LEGACY_PARQUET_NANOS_AS_LONG());

  /** Gives a stored column's further step, if its values need one. */
  interface Rebasing {
    @Nullable LongUnaryOperator of(DataType type, ColumnRequest.Stored column)
        throws DeclinedException;
  }

  private final StructType required;
  private final Map<String, String> settings = new HashMap<>();

  SchemaMatcher(StructType required, SQLConf conf) {
    this.required = required;
    Stream.concat(SETTINGS.stream(), OPTIONS.stream())
        .forEach(entry -> settings.put(entry.key(), conf.getConfString(entry.key())));
  }

  List<ColumnRequest> match(MessageType file, Configuration configuration, Rebasing rebasing)
      throws DeclinedException {
    Configuration own = new Configuration(false);
    settings.forEach(own::set);
    OPTIONS.forEach(
        entry -> own.set(entry.key(), configuration.get(entry.key(), own.get(entry.key()))));
    MessageType clipped = ParquetReadSupport.getRequestedSchema(file, required, own, true);
    ParquetColumn root =
        new ParquetToSparkSchemaConverter(own)
            .convertParquetColumn(clipped, Option.apply(required));
    Match match = new Match(file, rebasing);
    List<ColumnRequest> requests = new ArrayList<>();
    for (ParquetColumn column : Scala.list(root.children())) {
      requests.add(match.request(required.fields()[requests.size()], column));
    }
    return requests;
  }

  private record Match(MessageType file, Rebasing rebasing) {
    ColumnRequest request(StructField field, ParquetColumn column) throws DeclinedException {
      if (field.name().equals(ParquetFileFormat.ROW_INDEX_TEMPORARY_COLUMN_NAME())
          && field.dataType() instanceof LongType
          && !isStored(column)) {
        return new ColumnRequest.RowIndex(field.name());
      }
      Shape<ColumnRequest> shape = shapeOf(field, column);
      return shape.leaf() != null ? shape.leaf() : new ColumnRequest.Nested(field.name(), shape);
    }

    private Shape<ColumnRequest> shapeOf(StructField field, ParquetColumn column)
        throws DeclinedException {
      DataType type = Layout.sqlType(field.dataType());
      if (!Layout.canNest(type)
          || VariantMetadata.isVariantStruct(type)
          || column.definitionLevel() > MAX_LEVEL) {
        throw decline(column, "has the type " + type.simpleString());
      } else if (!isStored(column)) {
        if (!field.nullable()
            || column.required()
            || field.metadata().contains(DEFAULT_VALUE_KEY)) {
          throw decline(column, "is missing, and does not default to null");
        }
        return Shape.leaf(
            Layout.of(type), 0, new ColumnRequest.Missing(Layout.typeOf(type), field.name()));
      }
      List<StructField> parts = Shapes.partsOf(type);
      if (parts.size() != column.children().size() || parts.isEmpty() != column.isPrimitive()) {
        throw decline(column, "is " + type.simpleString() + " but stored as something else");
      }
      return parts.isEmpty()
          ? Shape.leaf(Layout.of(type), column.definitionLevel(), stored(type, column))
          : groupOf(type, parts, column);
    }

    private Shape<ColumnRequest> groupOf(
        DataType type, List<StructField> parts, ParquetColumn column) throws DeclinedException {
      List<Shape<ColumnRequest>> children = new ArrayList<>();
      for (StructField part : parts) {
        children.add(shapeOf(part, column.children().apply(children.size())));
      }
      long missing =
          children.stream().filter(child -> child.leaf() instanceof ColumnRequest.Missing).count();
      if (missing >= (type instanceof StructType ? children.size() : 1)) {
        throw decline(column, "lacks the parts that are read");
      }
      return Shape.group(Shapes.kindOf(type), column.definitionLevel(), children);
    }

    private ColumnRequest stored(DataType type, ParquetColumn column) throws DeclinedException {
      List<String> path = Scala.list(column.path());
      ColumnDescriptor stored = file.getColumnDescription(path.toArray(String[]::new));
      TypeRules.Reading reading = TypeRules.reading(stored.getPrimitiveType(), type);
      if (reading == null
          || stored.getMaxDefinitionLevel() != column.definitionLevel()
          || stored.getMaxRepetitionLevel() != column.repetitionLevel()) {
        throw decline(
            column, "is " + type.simpleString() + " but stored as " + stored.getPrimitiveType());
      }
      int precision = type instanceof DecimalType decimal ? decimal.precision() : 0;
      ColumnRequest.Stored request =
          new ColumnRequest.Stored(
              Layout.typeOf(type), path, reading.conversion(), precision, reading.widening());
      LongUnaryOperator rebase = rebasing.of(type, request);
      return rebase == null
          ? request
          : new ColumnRequest.Stored(request.type(), path, reading.conversion(), precision, rebase);
    }

    private boolean isStored(ParquetColumn column) {
      org.apache.parquet.schema.Type part = file;
      for (String name : Scala.list(column.path())) {
        if (part.isPrimitive() || !part.asGroupType().containsField(name)) {
          return false;
        }
        part = part.asGroupType().getType(name);
      }
      return true;
    }

    private static DeclinedException decline(ParquetColumn column, String problem) {
      return new DeclinedException("column " + column.path().mkString(".") + " " + problem);
    }
  }
}
