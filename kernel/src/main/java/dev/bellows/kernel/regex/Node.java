package dev.bellows.kernel.regex;

import dev.bellows.kernel.text.Utf8;
import java.util.List;

/** A step of a pattern, linked to the rest of it. Alternatives are tried in Java's order. */
abstract class Node {
  /** Marks each byte that a match from here may start with. False if it may match nothing. */
  abstract boolean firstBytes(boolean[] first);

  abstract boolean match(Regex run, int at);

  /** The whole pattern has matched. */
  static final class End extends Node {
    @Override
    boolean firstBytes(boolean[] first) {
      return false;
    }

    @Override
    boolean match(Regex run, int at) {
      run.groups[1] = at;
      return true;
    }
  }

  /** The text's start, or its end. */
  static final class Anchor extends Node {
    final boolean atStart;
    private final Node next;

    Anchor(boolean atStart, Node next) {
      this.atStart = atStart;
      this.next = next;
    }

    @Override
    boolean firstBytes(boolean[] first) {
      return next.firstBytes(first);
    }

    @Override
    boolean match(Regex run, int at) {
      return at == (atStart ? run.start : run.end) && next.match(run, at);
    }
  }

  /** Where a group starts or ends. */
  static final class Mark extends Node {
    private final int index;
    private final Node next;

    Mark(int index, Node next) {
      this.index = index;
      this.next = next;
    }

    @Override
    boolean firstBytes(boolean[] first) {
      return next.firstBytes(first);
    }

    @Override
    boolean match(Regex run, int at) {
      boolean matched = next.match(run, at);
      if (matched) {
        run.groups[index] = at;
      }
      return matched;
    }
  }

  /** Each alternative goes on to what follows them all. */
  static final class Branch extends Node {
    private final Node[] alternatives;
    private final boolean[][] firsts;
    private final boolean[] consumes;

    Branch(List<Node> nodes) {
      alternatives = nodes.toArray(Node[]::new);
      firsts = new boolean[alternatives.length][256];
      consumes = new boolean[alternatives.length];
      for (int i = 0; i < alternatives.length; i++) {
        consumes[i] = alternatives[i].firstBytes(firsts[i]);
      }
    }

    @Override
    boolean firstBytes(boolean[] first) {
      boolean all = true;
      for (int i = 0; i < alternatives.length; i++) {
        add(firsts[i], first);
        all &= consumes[i];
      }
      return all;
    }

    @Override
    boolean match(Regex run, int at) {
      for (int i = 0; i < alternatives.length; i++) {
        boolean may = !consumes[i] || (at < run.end && firsts[i][run.text[at] & 0xFF]);
        if (may && alternatives[i].match(run, at)) {
          return true;
        }
      }
      return false;
    }
  }

  /** Single bytes in a row, each from a set of ASCII characters. */
  static final class Sequence extends Node {
    final boolean[][] sets;
    final Node next;

    Sequence(boolean[][] sets, Node next) {
      this.sets = sets;
      this.next = next;
    }

    @Override
    boolean firstBytes(boolean[] first) {
      add(sets[0], first);
      return true;
    }

    @Override
    boolean match(Regex run, int at) {
      if (sets.length > run.end - at) {
        return false;
      }
      for (int i = 0; i < sets.length; i++) {
        if (!sets[i][run.text[at + i] & 0xFF]) {
          return false;
        }
      }
      return next.match(run, at + sets.length);
    }
  }

  /** Some characters of a set, which has all that are not ASCII or none of them. */
  static final class Repeat extends Node {
    private final boolean[] set;
    private final int least;
    private final int most;
    private final boolean lazy;
    private final Node next;
    private final boolean[] followers = new boolean[256];
    private final boolean needsFollower;

    Repeat(boolean[] set, int least, int most, boolean lazy, Node next) {
      this.set = set;
      this.least = least;
      this.most = most;
      this.lazy = lazy;
      this.next = next;
      needsFollower = next.firstBytes(followers);
    }

    @Override
    boolean firstBytes(boolean[] first) {
      add(set, first);
      if (least == 0) {
        add(followers, first);
      }
      return least > 0 || needsFollower;
    }

    @Override
    boolean match(Regex run, int at) {
      int shortest = at;
      for (int i = 0; i < least; i++) {
        if (shortest == run.end || !set[run.text[shortest] & 0xFF]) {
          return false;
        }
        shortest = after(run, shortest);
      }
      return lazy ? matchShortest(run, shortest) : matchLongest(run, shortest);
    }

    private boolean matchShortest(Regex run, int shortest) {
      for (int stop = shortest, count = least;
          !goesOn(run, stop);
          stop = after(run, stop), count++) {
        if (count == most || stop == run.end || !set[run.text[stop] & 0xFF]) {
          return false;
        }
      }
      return true;
    }

    private boolean matchLongest(Regex run, int shortest) {
      byte[] text = run.text;
      int stop = shortest;
      for (int count = least; count < most && stop < run.end && set[text[stop] & 0xFF]; count++) {
        stop = most == Integer.MAX_VALUE ? stop + 1 : after(run, stop);
      }
      for (; stop >= shortest; stop--) {
        if (goesOn(run, stop)) {
          return true;
        }
      }
      return false;
    }

    private boolean goesOn(Regex run, int stop) {
      boolean may =
          stop == run.end
              ? !needsFollower
              : (!needsFollower || followers[run.text[stop] & 0xFF])
                  && !Utf8.isContinuation(run.text[stop]);
      return may && next.match(run, stop);
    }

    private static int after(Regex run, int character) {
      int at = character + 1;
      while (at < run.end && Utf8.isContinuation(run.text[at])) {
        at++;
      }
      return at;
    }
  }

  private static void add(boolean[] set, boolean[] union) {
    for (int i = 0; i < set.length; i++) {
      union[i] |= set[i];
    }
  }
}
