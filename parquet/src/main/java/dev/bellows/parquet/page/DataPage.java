package dev.bellows.parquet.page;

import dev.bellows.parquet.encoding.ByteCursor;
import org.apache.parquet.format.Encoding;
import org.jspecify.annotations.Nullable;

/**
 * A decompressed page of either version, valid until its reader moves on.
 *
 * @param firstRow counted from the start of the row group
 * @param rows in a nested column its entries, which {@code firstRow} counts too
 * @param repetitions the runs of repetition levels; absent outside arrays and maps
 * @param levels the runs of definition levels; absent in a required column
 */
public record DataPage(
    long firstRow,
    int rows,
    @Nullable ByteCursor repetitions,
    @Nullable ByteCursor levels,
    Encoding encoding,
    ByteCursor values) {}
