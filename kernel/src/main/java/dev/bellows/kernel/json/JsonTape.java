package dev.bellows.kernel.json;

import dev.bellows.kernel.column.Slices;
import dev.bellows.kernel.column.TooLargeException;
import dev.bellows.kernel.function.Strings;
import java.util.Arrays;

/**
 * The values of strict JSON documents, numbered in the order of the text. A container's members
 * follow it, each after all that the one before it holds. For one thread.
 */
final class JsonTape {
  /** What a lenient parser might read in its own way. */
  static final int ODD = -1;

  /** A document that ends inside its outermost object or array, and is strict until then. */
  static final int CUT_SHORT = -2;

  static final int ABSENT = -3;

  // All far below the limits of Spark's parser.
  private static final int MAX_DEPTH = 64;
  private static final int MAX_NAME_BYTES = 1 << 12;
  private static final int MAX_DOCUMENT_BYTES = 1 << 22;

  private static final int MAX_VALUES = 1 << 19;

  byte[] text = {};
  int[] starts = new int[64];
  int[] ends = new int[64];

  /** For each value, the first that it does not hold. */
  int[] nexts = new int[64];

  /** For a member of an object: its name with no quotes, and that name's first sort word. */
  private long[] names = new long[64];

  private long[] nameWords = new long[64];

  private final int[] open = new int[MAX_DEPTH];
  private int count;
  private int depth;
  private int end;
  private boolean atEnd;

  /** What closes the innermost open container. */
  private int closer;

  void clear(byte[] documents) {
    text = documents;
    count = 0;
  }

  /** The value's first byte. */
  byte kindOf(int value) {
    return text[starts[value]];
  }

  /** Whether only spaces follow the last document's value. */
  boolean isAtEnd() {
    return atEnd;
  }

  /** Adds a document, and returns its value's number. */
  int read(long slice) {
    if (Slices.length(slice) > MAX_DOCUMENT_BYTES) {
      return ODD;
    }
    int root = count;
    int at = Slices.start(slice);
    end = Slices.end(slice);
    depth = 0;
    closer = 0;
    do {
      at = closer == '}' ? addName(at) : at;
      at = at < 0 ? at : addValue(at);
    } while (at >= 0 && depth > 0);
    atEnd = at == end;
    if (at >= 0) {
      return root;
    }
    count = root;
    return depth > 0 && ~at == end ? CUT_SHORT : ODD;
  }

  /** Goes on to where the next name or value is due. Places are as {@link JsonScanner}'s. */
  private int addValue(int from) {
    int at = JsonScanner.spaces(text, from, end);
    byte first = JsonScanner.byteAt(text, at, end);
    int value = count++;
    if (count == starts.length) {
      grow();
    }
    starts[value] = at;
    if (first == '{' || first == '[') {
      return depth < MAX_DEPTH ? open(value, first, at + 1) : ~at;
    }
    at = JsonScanner.scalar(text, at, end, first);
    ends[value] = at;
    nexts[value] = count;
    return at < 0 ? at : close(at);
  }

  private int open(int container, byte opener, int from) {
    open[depth++] = container;
    closer = closerOf(opener);
    int at = JsonScanner.spaces(text, from, end);
    return JsonScanner.byteAt(text, at, end) == closer ? close(at) : at;
  }

  private int addName(int from) {
    int start = JsonScanner.take(text, JsonScanner.spaces(text, from, end), end, '"');
    if (start < 0) {
      return start;
    }
    int at = JsonScanner.plainText(text, start, end);
    if (at - start > MAX_NAME_BYTES || JsonScanner.byteAt(text, at, end) != '"') {
      return ~at;
    }
    names[count] = Slices.of(start, at - start);
    nameWords[count] = Strings.sortWord(text, names[count], 0);
    return JsonScanner.take(text, JsonScanner.spaces(text, at + 1, end), end, ':');
  }

  /** Closes the containers that end here, and passes the comma after them. */
  private int close(int from) {
    int at = JsonScanner.spaces(text, from, end);
    while (depth > 0 && JsonScanner.byteAt(text, at, end) == closer) {
      int container = open[--depth];
      ends[container] = ++at;
      nexts[container] = count;
      closer = depth == 0 ? 0 : closerOf(kindOf(open[depth - 1]));
      at = JsonScanner.spaces(text, at, end);
    }
    return depth == 0 ? at : JsonScanner.take(text, at, end, ',');
  }

  private static int closerOf(byte opener) {
    return opener + (']' - '[');
  }

  private void grow() {
    if (count >= MAX_VALUES) {
      throw new TooLargeException();
    }
    starts = Arrays.copyOf(starts, 2 * count);
    ends = Arrays.copyOf(ends, 2 * count);
    nexts = Arrays.copyOf(nexts, 2 * count);
    names = Arrays.copyOf(names, 2 * count);
    nameWords = Arrays.copyOf(nameWords, 2 * count);
  }

  /**
   * The member of this name that is not null; {@link #ABSENT} if there is none, and {@link #ODD} if
   * the name is there twice.
   */
  int member(int object, JsonName name) {
    int found = ABSENT;
    for (int member = object + 1; member < nexts[object]; member = nexts[member]) {
      if (nameWords[member] == name.firstWord() && name.endsAs(text, names[member])) {
        found = found == ABSENT ? member : ODD;
      }
    }
    return found >= 0 && kindOf(found) == 'n' ? ABSENT : found;
  }

  int element(int array, int index) {
    int element = array + 1;
    for (int left = index; left > 0 && element < nexts[array]; left--) {
      element = nexts[element];
    }
    return element < nexts[array] ? element : ABSENT;
  }
}
