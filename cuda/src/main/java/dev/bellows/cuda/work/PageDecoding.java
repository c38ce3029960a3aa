package dev.bellows.cuda.work;

import dev.bellows.cuda.compile.Library;
import dev.bellows.cuda.driver.WorkQueue;
import dev.bellows.kernel.column.Type;
import dev.bellows.kernel.device.Chunk;
import dev.bellows.kernel.device.Declined;
import dev.bellows.kernel.device.Page;
import dev.bellows.kernel.device.Reason;
import dev.bellows.kernel.device.Table;
import dev.bellows.kernel.device.ValueFormat;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Parquet chunks to columns: {@code snappy.cu} and {@code pages.cu}. Each kernel runs once, over
 * the pages of all columns.
 */
final class PageDecoding {
  private static final int STREAM_WORDS = 5;
  private static final int PAGE_WORDS = 18;

  /** A chunk's pages, whose offsets count from this address. */
  private record Uploaded(ValueFormat format, long address, List<Page> pages) {
    Optional<Page> dictionary() {
      return pages.stream().findFirst().filter(page -> page.encoding() == Page.Encoding.DICTIONARY);
    }

    List<Page> dataPages() {
      return pages.subList(dictionary().isPresent() ? 1 : 0, pages.size());
    }
  }

  private final Job job;
  private final int rows;
  private final LongStream.Builder streams = LongStream.builder();
  private final LongStream.Builder dictionaries = LongStream.builder();
  private final LongStream.Builder dataPages = LongStream.builder();

  private PageDecoding(Job job, int rows) {
    this.job = job;
    this.rows = rows;
  }

  static Table decode(Job job, List<List<Chunk>> columns, List<Type> types, int rows) {
    PageDecoding decoding = new PageDecoding(job, Job.checkRows(rows));
    long found = job.allocateFilled(8L * columns.size(), 0);
    List<DeviceColumn> results = new ArrayList<>();
    for (int i = 0; i < columns.size(); i++) {
      List<Uploaded> chunks = columns.get(i).stream().map(decoding::upload).toList();
      results.add(decoding.new ColumnPlan(chunks, types.get(i), found + 8L * i).describe());
    }
    decoding.launch(Library.SNAPPY, "expand_streams", decoding.streams, STREAM_WORDS);
    decoding.launch(Library.PAGES, "decode_pages", decoding.dictionaries, PAGE_WORDS);
    decoding.launch(Library.PAGES, "decode_pages", decoding.dataPages, PAGE_WORDS);
    long[] flags = job.read(found, columns.size());
    return DeviceColumn.table(
        IntStream.range(0, flags.length).mapToObj(i -> results.get(i).withOnly(flags[i])).toList(),
        rows);
  }

  private Uploaded upload(Chunk chunk) {
    long size = chunk.size();
    long address = job.allocate(size);
    try {
      List<Page> pages =
          chunk.upload(
              (offset, count, filler) -> {
                require(offset >= 0 && count <= size - offset);
                job.queue()
                    .staging()
                    .upload(address + offset, count, buffer -> fill(filler, buffer));
              });
      pages.forEach(page -> page.parts().forEach(part -> require(liesWithin(part, size))));
      return new Uploaded(chunk.format(), address, pages);
    } catch (IOException | UncheckedIOException e) {
      throw new Declined(Reason.UNSUPPORTED, e.toString());
    }
  }

  private static boolean liesWithin(Page.Part part, long size) {
    return part.offset() >= 0
        && part.size() >= 0
        && part.expandedSize() >= 0
        && part.size() <= size - part.offset();
  }

  private static void fill(Chunk.Filler filler, ByteBuffer buffer) {
    try {
      filler.fill(buffer);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void require(boolean condition) {
    if (!condition) {
      throw new Declined(Reason.UNSUPPORTED, "a chunk's pages do not add up");
    }
  }

  private void launch(Library library, String kernel, LongStream.Builder items, int wordsEach) {
    long[] words = items.build().toArray();
    long count = words.length / wordsEach;
    job.launch(
        library,
        kernel,
        count * WorkQueue.BLOCK_SIZE,
        count,
        job.upload(words),
        job.unfinishedFlag());
  }

  /** One column's memory, and the descriptions of the pages that fill it. */
  private final class ColumnPlan {
    private final List<Uploaded> chunks;
    private final long found;
    private final int byteCount;
    private final long bytes;
    private final int entryCount;
    private final DeviceColumn entries;
    private final DeviceColumn column;
    private final long rowOfValue;
    private final boolean keepsIds;
    private long nextByte;
    private long nextRow;
    private long nextEntry;

    ColumnPlan(List<Uploaded> chunks, Type type, long found) {
      this.chunks = chunks;
      this.found = found;
      List<Page> data = chunks.stream().flatMap(chunk -> chunk.dataPages().stream()).toList();
      require(
          data.stream()
              .allMatch(page -> page.count() >= 0 && page.encoding() != Page.Encoding.DICTIONARY));
      require(data.stream().mapToLong(Page::count).sum() == rows);
      byteCount =
          Job.checkBytes(
              chunks.stream()
                  .flatMap(chunk -> chunk.pages.stream())
                  .mapToLong(ColumnPlan::sizeOf)
                  .sum());
      bytes = job.allocate(byteCount);
      entryCount = Job.checkRows(chunks.stream().mapToLong(ColumnPlan::entriesOf).sum());
      boolean wide = type == Type.WIDE_DECIMAL;
      boolean optional = data.stream().anyMatch(page -> page.levelsSize() != Page.NO_LEVELS);
      entries = DeviceColumn.allocate(job, type, entryCount, wide, false);
      column = DeviceColumn.allocate(job, type, rows, wide, optional).slicing(bytes, byteCount);
      rowOfValue = optional ? job.allocate(4L * rows) : 0;
      keepsIds =
          type == Type.BYTES
              && data.stream().allMatch(page -> page.encoding() == Page.Encoding.IDS);
    }

    DeviceColumn describe() {
      for (Uploaded chunk : chunks) {
        chunk
            .dictionary()
            .ifPresent(page -> describe(dictionaries, chunk, page, entries.asTarget(nextEntry)));
        for (Page page : chunk.dataPages()) {
          describe(dataPages, chunk, page, column.asTarget(nextRow));
          nextRow += page.count();
        }
        nextEntry += entriesOf(chunk);
      }
      return keepsIds ? column.withDictionary(entries.values(), entryCount) : column;
    }

    private void describe(LongStream.Builder words, Uploaded chunk, Page page, LongStream target) {
      long start = nextByte;
      for (Page.Part part : page.parts()) {
        streams.add(chunk.address + part.offset()).add(part.size()).add(bytes + nextByte);
        streams.add(part.expandedSize()).add(part.isSnappy() ? 1 : 0);
        nextByte += part.expandedSize();
      }
      words.add(bytes).add(start).add(nextByte).add(page.levelsSize());
      words.add(page.encoding().ordinal()).add(page.count());
      words
          .add(chunk.format.reading().ordinal())
          .add(chunk.format.width())
          .add(chunk.format.bits());
      target.forEach(words);
      words.add(rowOfValue + 4 * nextRow);
      entries.asTarget(nextEntry).limit(2).forEach(words);
      words.add(entriesOf(chunk)).add(keepsIds ? nextEntry : -1).add(found);
    }

    private static long sizeOf(Page page) {
      return page.parts().stream().mapToLong(Page.Part::expandedSize).sum();
    }

    /** An entry takes at least a byte, which bounds what a false count can allocate. */
    private static long entriesOf(Uploaded chunk) {
      Optional<Page> page = chunk.dictionary();
      require(
          page.isEmpty() || (page.get().count() >= 0 && page.get().count() <= sizeOf(page.get())));
      return page.map(Page::count).orElse(0);
    }
  }
}
