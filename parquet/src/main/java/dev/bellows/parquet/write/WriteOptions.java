package dev.bellows.parquet.write;

import dev.bellows.kernel.column.Type;
import java.util.function.Function;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.jspecify.annotations.Nullable;

/**
 * How a file is laid out. Sizes are in bytes.
 *
 * @param interners makes a chunk's dictionary; absent if there are to be none
 */
public record WriteOptions(
    CompressionCodecName codec,
    long rowGroupSize,
    int pageSize,
    int pageRows,
    int dictionarySize,
    @Nullable Function<Type, Interner> interners) {}
