package dev.bellows.kernel.text;

import dev.bellows.kernel.column.ColumnBuilder;
import java.util.Arrays;

/**
 * The parts of an everyday URL, as {@link java.net.URI} gives them: {@code
 * scheme://name[:port][/path][?query][#fragment]}. For one thread.
 */
public final class Urls {
  /** In the order of the text. */
  public enum Part {
    PROTOCOL,
    HOST,
    AUTHORITY,
    PATH,
    FILE,
    QUERY,
    REF
  }

  private static final String LETTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
  private static final String DIGITS = "0123456789";
  private static final boolean[] LETTER = setOf(LETTERS);
  private static final boolean[] DIGIT = setOf(DIGITS);
  private static final boolean[] HEX = setOf(DIGITS + "abcdefABCDEF");
  private static final boolean[] IN_LABEL = setOf(LETTERS + DIGITS + "-");
  private static final boolean[] IN_PATH = setOf(LETTERS + DIGITS + "_-!.~'()*:@&=+$,;/");
  private static final boolean[] IN_QUERY = setOf(LETTERS + DIGITS + "_-!.~'()*:@&=+$,;/?[]");
  private static final byte[] SEPARATOR = {':', '/', '/'};
  private static final int MAX_PORT_DIGITS = 5;

  // Where each part ends. One that is absent ends where the one before it does.
  private int scheme;
  private int host;
  private int authority;
  private int path;
  private int query;

  public static TextFunction part(Part part) {
    Urls url = new Urls();
    return (text, start, end, result) ->
        url.read(text, start, end) && url.append(part, text, start, end, result);
  }

  /** The first value of a key that has no character special to URLs or patterns. */
  public static TextFunction parameter(byte[] key) {
    Urls url = new Urls();
    return (text, start, end, result) ->
        url.read(text, start, end) && url.appendValue(key, text, result);
  }

  /** Undoes a form's encoding, where that gives valid text. */
  public static TextFunction decode() {
    byte[] decoded = new byte[1];
    return (text, start, end, result) -> {
      int first = result.appendBlank(0);
      int last = first;
      for (int at = start; at < end; last++) {
        int width = text[at] == '%' ? escapeWidth(text, at, end) : 1;
        if (width == 0) {
          result.removeLast();
          return false;
        }
        decoded[0] =
            (byte)
                (width > 1
                    ? Character.digit(text[at + 1], 16) << 4 | Character.digit(text[at + 2], 16)
                    : text[at] == '+' ? ' ' : text[at]);
        result.extend(decoded, 0, 1);
        at += width;
      }
      boolean valid = Utf8.isValid(text, start, end) && Utf8.isValid(result.bytes(), first, last);
      if (!valid) {
        result.removeLast();
      }
      return valid;
    };
  }

  private boolean append(Part part, byte[] text, int start, int end, ColumnBuilder result) {
    return switch (part) {
      case PROTOCOL -> Edits.copy(text, start, scheme, result);
      case HOST -> Edits.copy(text, scheme + SEPARATOR.length, host, result);
      case AUTHORITY -> Edits.copy(text, scheme + SEPARATOR.length, authority, result);
      case PATH -> Edits.copy(text, authority, path, result);
      case FILE -> Edits.copy(text, authority, query, result);
      case QUERY -> query == path ? absent(result) : Edits.copy(text, path + 1, query, result);
      case REF -> end == query ? absent(result) : Edits.copy(text, query + 1, end, result);
    };
  }

  private boolean appendValue(byte[] key, byte[] text, ColumnBuilder result) {
    for (int from = path + 1; from < query; ) {
      int to = Utf8.indexOf(text, from, query, (byte) '&');
      int sign = from + key.length;
      if (sign < to && text[sign] == '=' && Arrays.equals(text, from, sign, key, 0, key.length)) {
        return Edits.copy(text, sign + 1, to, result);
      }
      from = to + 1;
    }
    return absent(result);
  }

  private static boolean absent(ColumnBuilder result) {
    result.appendNull();
    return true;
  }

  private boolean read(byte[] text, int start, int end) {
    scheme = skip(LETTER, text, start, end);
    int first = scheme + SEPARATOR.length;
    if (scheme == start
        || first > end
        || !Arrays.equals(text, scheme, first, SEPARATOR, 0, SEPARATOR.length)) {
      return false;
    }
    host = endOfName(text, first, end);
    if (host < 0) {
      return false;
    }
    authority = has(text, host, end, ':') ? skip(DIGIT, text, host + 1, end) : host;
    path = has(text, authority, end, '/') ? skipEscaped(IN_PATH, text, authority, end) : authority;
    query = has(text, path, end, '?') ? skipEscaped(IN_QUERY, text, path + 1, end) : path;
    int last = has(text, query, end, '#') ? skipEscaped(IN_QUERY, text, query + 1, end) : query;
    return last == end && authority - host <= 1 + MAX_PORT_DIGITS;
  }

  /** Labels with no hyphen at an end, the last starting with a letter; otherwise -1. */
  private static int endOfName(byte[] text, int start, int end) {
    for (int from = start; ; ) {
      int to = skip(IN_LABEL, text, from, end);
      if (to == from || text[from] == '-' || text[to - 1] == '-') {
        return -1;
      } else if (!has(text, to, end, '.')) {
        return LETTER[text[from]] ? to : -1;
      }
      from = to + 1;
    }
  }

  /** Also passes escapes, and characters from the blocks that have no spaces or controls. */
  private static int skipEscaped(boolean[] allowed, byte[] text, int start, int end) {
    for (int at = skip(allowed, text, start, end); ; ) {
      int width =
          at == end ? 0 : text[at] < 0 ? visibleWidth(text, at, end) : escapeWidth(text, at, end);
      if (width == 0) {
        return at;
      }
      at = skip(allowed, text, at + width, end);
    }
  }

  private static int escapeWidth(byte[] text, int at, int end) {
    return text[at] == '%' && skip(HEX, text, at + 1, Math.min(end, at + 3)) == at + 3 ? 3 : 0;
  }

  private static int visibleWidth(byte[] text, int at, int end) {
    int width = Utf8.validWidth(text, at, end);
    int lead = text[at] & 0xFF;
    boolean maybeSpace =
        lead == 0xC2
            || lead == 0xE1
            || lead == 0xE2
            || (lead == 0xE3 && width > 0 && text[at + 1] == (byte) 0x80);
    return maybeSpace ? 0 : width;
  }

  private static boolean has(byte[] text, int at, int end, char wanted) {
    return at < end && text[at] == wanted;
  }

  private static int skip(boolean[] allowed, byte[] text, int start, int end) {
    int at = start;
    while (at < end && allowed[text[at] & 0xFF]) {
      at++;
    }
    return at;
  }

  private static boolean[] setOf(String characters) {
    boolean[] set = new boolean[256];
    characters.chars().forEach(character -> set[character] = true);
    return set;
  }
}
