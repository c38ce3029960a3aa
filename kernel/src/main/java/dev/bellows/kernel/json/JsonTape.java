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

  /** For a member of an object, its name with no quotes. */
  long[] names = new long[64];

  private final JsonScanner scanner = new JsonScanner();
  private final int[] open = new int[MAX_DEPTH];
  private int count;
  private int depth;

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
    return scanner.isAtEnd();
  }

  /** Adds a document, and returns its value's number. */
  int read(long slice) {
    if (Slices.length(slice) > MAX_DOCUMENT_BYTES) {
      return ODD;
    }
    int root = count;
    scanner.start(text, slice);
    depth = 0;
    while (addValue() && close()) {
      if (depth == 0) {
        return root;
      }
    }
    count = root;
    return depth > 0 && scanner.isAtEnd() ? CUT_SHORT : ODD;
  }

  /** Opens containers until it has passed a scalar, or stands at the end of an empty one. */
  private boolean addValue() {
    while (depth < MAX_DEPTH && addName()) {
      byte first = scanner.next();
      int value = count++;
      starts[value] = scanner.position;
      if (first != '{' && first != '[') {
        boolean valid = scanner.scalar(first);
        ends[value] = scanner.position;
        nexts[value] = count;
        return valid;
      }
      open[depth++] = value;
      scanner.position++;
      if (scanner.next() == closerOf(first)) {
        return true;
      }
    }
    return false;
  }

  private boolean addName() {
    if (count == starts.length) {
      grow();
    }
    if (depth == 0 || kindOf(open[depth - 1]) == '[') {
      return true;
    } else if (scanner.next() != '"') {
      return false;
    }
    int start = ++scanner.position;
    int length = scanner.plainText() - start;
    names[count] = Slices.of(start, length);
    return length <= MAX_NAME_BYTES
        && scanner.take('"')
        && scanner.next() == ':'
        && scanner.take(':');
  }

  /** Closes the containers that end here, and passes the comma after them. */
  private boolean close() {
    for (byte next = scanner.next(); depth > 0; next = scanner.next()) {
      int container = open[depth - 1];
      if (next != closerOf(kindOf(container))) {
        return scanner.take(',');
      }
      ends[container] = ++scanner.position;
      nexts[container] = count;
      depth--;
    }
    return true;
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
  }

  /**
   * The member of this name that is not null; {@link #ABSENT} if there is none, and {@link #ODD} if
   * the name is there twice.
   */
  int member(int object, byte[] name) {
    int found = ABSENT;
    for (int member = object + 1; member < nexts[object]; member = nexts[member]) {
      if (Slices.length(names[member]) == name.length
          && Strings.equal(text, names[member], name, name.length)) {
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
