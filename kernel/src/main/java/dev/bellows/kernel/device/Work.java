package dev.bellows.kernel.device;

import dev.bellows.kernel.column.Type;
import java.util.List;
import java.util.function.LongPredicate;
import java.util.function.Supplier;

/**
 * What a job can do on a device. Results are the same on every run, and keep their input's order
 * unless stated. Any method may throw {@link Declined}, after which earlier tables are still valid.
 *
 * <p>Positions are a table of one column of row numbers, in which -1 stands for no row.
 */
public interface Work {
  /** Reads blocks as the engine's {@code BlockEncoder} writes them. */
  Table decodeBlocks(List<byte[]> blocks, List<Type> types, int[] wanted);

  /** Each column's chunks hold {@code rows} values together. */
  Table decodePages(List<List<Chunk>> columns, List<Type> types, int rows);

  Table decodeRows(List<RowPage> pages, List<FieldLayout> fields, int[] wanted);

  /** Runs a plan that has no grouping. */
  Table compute(Table input, Device.Step step);

  /** Runs a plan that has a grouping. Groups come in any order; without keys there is one. */
  Groups aggregate(Table input, Device.Step step, boolean groupsMayRepeat);

  /** Drops the rows whose value in a column is null or surely not in the set. */
  Table filter(Table input, int column, KeySet keys);

  /** Keeps the rows where a column of flags, which need not be the table's, is as wanted. */
  Table filter(Table input, Table flags, boolean wanted);

  /** Stable. Gives the first {@code limit} rows. */
  Table sort(Table input, List<SortKey> keys, int limit);

  /** With {@code padded}, a position of -1 gives nulls. */
  Table gather(Table input, Table positions, boolean padded);

  /** Hashes a table by some of its columns. */
  Index index(Table rows, int[] keys);

  /**
   * Builds an index at the first call with this very source and number, and shares it with later
   * jobs for as long as memory allows.
   */
  Index share(Object source, long number, Supplier<Index> build);

  /**
   * Gives two columns of positions: a row of the keys, and an indexed row whose keys equal them and
   * are not null.
   */
  Table match(Index index, Table keys, boolean firstOnly);

  /** Appends to pairs of positions each of one side's rows that they lack, beside -1. */
  Table addUnpaired(Table pairs, int side, int sideRows);

  /** A flag for each of some rows, set if it is among the positions. */
  Table mark(Table positions, int rows);

  /**
   * Writes blocks of at most a batch each, spread by Spark's hash of the keys.
   *
   * @param columns how many of the first columns to write
   * @param mayHold whether the host has room for this many bytes
   */
  List<Block> encodeBlocks(
      Table input, int columns, int[] keys, int partitions, LongPredicate mayHold);

  List<RowPage> encodeRows(Table input, List<FieldLayout> fields, LongPredicate mayHold);

  TreeWork trees();

  NeighborWork neighbors();

  DenseWork dense();

  /** Frees the job's other tables and indexes. */
  void keepOnly(Table table);

  /** A table that has been hashed. */
  interface Index {
    Table rows();
  }

  /** A grouping's result, and how many rows met the conditions. */
  record Groups(Table table, long rowsPassed) {}
}
