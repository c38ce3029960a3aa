package dev.bellows.kernel.regex;

import dev.bellows.kernel.column.ColumnBuilder;
import dev.bellows.kernel.column.Slices;
import dev.bellows.kernel.text.Splitter;
import dev.bellows.kernel.text.TextFunction;
import dev.bellows.kernel.text.Utf8;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** SQL's functions of a {@link Syntax}, on UTF-8 as it lies. For one thread. */
public final class Regex {
  /** Each group's start and end in the last match; -1 if it took no part. */
  final int[] groups;

  byte[] text = {};
  int start;
  int end;
  private final Node root;
  private final boolean[] first = new boolean[256];
  private final boolean consumes;

  /** The byte that every match starts with, or -1. */
  private final int onlyFirst;

  public Regex(Syntax syntax) {
    root = syntax.link();
    groups = new int[2 * syntax.groups() + 2];
    consumes = root.firstBytes(first);
    int[] firsts = IntStream.range(0, first.length).filter(value -> first[value]).toArray();
    onlyFirst = consumes && firsts.length == 1 ? firsts[0] : -1;
  }

  public TextFunction test() {
    return (bytes, from, to, result) -> {
      boolean suits = read(bytes, from, to);
      if (suits) {
        result.appendWord(find(from) ? 1 : 0);
      }
      return suits;
    };
  }

  /** The group in the first match, or else the empty text. */
  public TextFunction extract(int group) {
    return (bytes, from, to, result) -> {
      boolean suits = read(bytes, from, to);
      if (suits) {
        result.appendBlank(0);
        if (find(from)) {
          extend(group, result);
        }
      }
      return suits;
    };
  }

  /** The replacement is texts, with a group between each and the next. */
  public TextFunction replace(List<byte[]> texts, int[] inserted) {
    return (bytes, from, to, result) -> {
      if (!consumes || !read(bytes, from, to)) {
        return false;
      }
      result.appendBlank(0);
      int done = from;
      for (; find(done); done = groups[1]) {
        result.extend(bytes, done, groups[0] - done);
        for (int i = 0; i < texts.size(); i++) {
          result.extend(texts.get(i), 0, texts.get(i).length);
          if (i < inserted.length) {
            extend(inserted[i], result);
          }
        }
      }
      result.extend(bytes, done, to - done);
      return true;
    };
  }

  /** Gives what lies between the matches, or if the group is not negative, it in each of them. */
  public Splitter pieces(int group) {
    return (bytes, from, to, slices) -> {
      if (!consumes || !read(bytes, from, to)) {
        return false;
      }
      int done = from;
      for (; find(done); done = groups[1]) {
        slices.appendWord(group < 0 ? Slices.of(done, groups[0] - done) : sliceOf(group));
      }
      if (group < 0) {
        slices.appendWord(Slices.of(done, to - done));
      }
      return true;
    };
  }

  private long sliceOf(int group) {
    return groups[2 * group] < 0
        ? 0
        : Slices.of(groups[2 * group], groups[2 * group + 1] - groups[2 * group]);
  }

  private void extend(int group, ColumnBuilder result) {
    long slice = sliceOf(group);
    result.extend(text, Slices.start(slice), Slices.length(slice));
  }

  /** False for invalid text, and for line ends, which dots and anchors treat in their own way. */
  private boolean read(byte[] bytes, int from, int to) {
    text = bytes;
    start = from;
    end = to;
    if (to > from && (bytes[to - 1] == '\n' || bytes[to - 1] == '\r')) {
      return false;
    }
    return Utf8.isAscii(bytes, from, to) || (Utf8.isValid(bytes, from, to) && !hasWideLineEnd());
  }

  /** U+0085, U+2028 or U+2029. */
  private boolean hasWideLineEnd() {
    for (int at = start; at < end; at++) {
      if (text[at] == (byte) 0xC2
          ? text[at + 1] == (byte) 0x85
          : text[at] == (byte) 0xE2
              && text[at + 1] == (byte) 0x80
              && (text[at + 2] & 0xFE) == 0xA8) {
        return true;
      }
    }
    return false;
  }

  private boolean find(int from) {
    Arrays.fill(groups, -1);
    int last = root instanceof Node.Anchor anchor && anchor.atStart ? start : end;
    for (int at = from; at <= last; at++) {
      at = consumes ? candidate(at, Math.min(end, last + 1)) : at;
      if ((at == end || !Utf8.isContinuation(text[at])) && root.match(this, at)) {
        groups[0] = at;
        return true;
      }
    }
    return false;
  }

  private int candidate(int from, int to) {
    if (onlyFirst >= 0) {
      return Utf8.indexOf(text, from, to, (byte) onlyFirst);
    }
    int at = from;
    while (at < to && !first[text[at] & 0xFF]) {
      at++;
    }
    return at;
  }
}
