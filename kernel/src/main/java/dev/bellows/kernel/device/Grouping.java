package dev.bellows.kernel.device;

import java.io.Serializable;
import java.util.List;

/**
 * An aggregation over columns whose first {@code keyCount} are the keys. Its result has the keys,
 * then a column for each reduction, and a row for each group that had a row. Keys are equal when
 * their words or bytes are, and null is a key like any other.
 */
public record Grouping(int keyCount, List<Reduction> reductions) implements Serializable {}
