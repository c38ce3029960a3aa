package dev.bellows.spark.parquet;

import dev.bellows.bridge.Makers;
import dev.bellows.parquet.Indexes;
import dev.bellows.parquet.ParquetFile;
import java.io.Serializable;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.filter2.predicate.FilterApi;
import org.apache.parquet.filter2.predicate.FilterPredicate;
import org.apache.parquet.filter2.predicate.LogicalInverseRewriter;
import org.apache.parquet.filter2.predicate.SchemaCompatibilityValidator;
import org.apache.parquet.filter2.statisticslevel.StatisticsFilter;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.FileMetaData;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFilters;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.sources.Filter;
import org.jspecify.annotations.Nullable;
import scala.Option;

/** Drops the row groups and pages whose statistics or Bloom filters rule out a pushed filter. */
final class RowGroupPruner implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final String USE_STATISTICS = "parquet.filter.stats.enabled";
  private static final String USE_BLOOM_FILTERS = "parquet.filter.bloom.enabled";
  private static final String USE_PAGE_INDEXES = "parquet.filter.columnindex.enabled";

  private final Filter[] filters;
  private final boolean pushDates;
  private final boolean pushTimestamps;
  private final boolean pushDecimals;
  private final boolean pushStringPredicates;
  private final int inThreshold;
  private final boolean caseSensitive;

  RowGroupPruner(List<Filter> pushed, SQLConf conf) {
    filters = conf.parquetFilterPushDown() ? pushed.toArray(new Filter[0]) : new Filter[0];
    pushDates = conf.parquetFilterPushDownDate();
    pushTimestamps = conf.parquetFilterPushDownTimestamp();
    pushDecimals = conf.parquetFilterPushDownDecimal();
    pushStringPredicates = conf.parquetFilterPushDownStringPredicate();
    inThreshold = conf.parquetFilterPushDownInFilterThreshold();
    caseSensitive = conf.caseSensitiveAnalysis();
  }

  List<BlockMetaData> prune(ParquetFile file, TimeRules timeRules, Configuration configuration) {
    List<BlockMetaData> rowGroups = file.rowGroups();
    if (filters.length == 0
        || rowGroups.isEmpty()
        || !configuration.getBoolean(USE_STATISTICS, true)) {
      return rowGroups;
    }
    FilterPredicate conjunction = translate(List.of(filters), file.metadata(), timeRules);
    if (conjunction == null) {
      return rowGroups;
    }
    FilterPredicate predicate = LogicalInverseRewriter.rewrite(conjunction);
    SchemaCompatibilityValidator.validate(predicate, file.metadata().getSchema());
    return rowGroups.stream()
        .filter(rowGroup -> !StatisticsFilter.canDrop(predicate, rowGroup.getColumns()))
        .filter(
            rowGroup ->
                !configuration.getBoolean(USE_BLOOM_FILTERS, true)
                    || !new Indexes(file, rowGroup).bloomFiltersRuleOut(predicate))
        .toList();
  }

  /** Tests for null hardly ever rule a page out, and would have every index read. */
  @Nullable FilterPredicate pageFilter(
      ParquetFile file, TimeRules timeRules, Configuration configuration) {
    List<Filter> useful =
        Stream.of(filters)
            .filter(filter -> !(filter instanceof org.apache.spark.sql.sources.IsNotNull))
            .toList();
    return useful.isEmpty() || !configuration.getBoolean(USE_PAGE_INDEXES, true)
        ? null
        : translate(useful, file.metadata(), timeRules);
  }

  private @Nullable FilterPredicate translate(
      List<Filter> chosen, FileMetaData file, TimeRules timeRules) {
    ParquetFilters translator =
        Makers.parquetFilters(
            file.getSchema(),
            pushDates,
            pushTimestamps,
            pushDecimals,
            pushStringPredicates,
            inThreshold,
            caseSensitive,
            timeRules.datetimeRebase(file));
    FilterPredicate conjunction = null;
    for (Filter filter : chosen) {
      Option<FilterPredicate> predicate = translator.createFilter(filter);
      if (predicate.isDefined()) {
        conjunction =
            conjunction == null ? predicate.get() : FilterApi.and(conjunction, predicate.get());
      }
    }
    return conjunction;
  }
}
