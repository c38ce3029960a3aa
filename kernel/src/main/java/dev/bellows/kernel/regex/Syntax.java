package dev.bellows.kernel.regex;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A valid pattern of Java's that is simple enough to run on bytes: ASCII characters and classes
 * with any quantifier but a possessive one, groups that occur at most once, alternatives, and
 * anchors.
 */
public final class Syntax implements Serializable {
  private static final long serialVersionUID = 1;
  private static final int MAX_LENGTH = 1000;
  private static final String ESCAPE = "\\\\[dDwWsStnr\\p{Punct} ]";
  private static final Pattern FLAGS = Pattern.compile("\\(\\?[is]+\\)");
  private static final Pattern CHARACTER =
      Pattern.compile(
          "\\[\\^?+(?:"
              + ESCAPE
              + "|&(?!&)|[^\\[\\]\\\\&])++\\]|"
              + ESCAPE
              + "|[^\\[\\\\(){|*+?^$]");
  private static final Pattern QUANTIFIER =
      Pattern.compile("(?:([*+?])|\\{(\\d{1,4})(,(\\d{1,4})?)?\\})(\\?)?");

  /** Makes a part's node, given the node after it. */
  private interface Part extends UnaryOperator<Node>, Serializable {}

  private final Part root;
  private final String pattern;
  private String flags = "";
  private int at;
  private int groups;
  private boolean simple = true;

  private Syntax(String pattern) {
    this.pattern = pattern;
    Matcher leading = take(FLAGS);
    flags = leading == null ? "" : leading.group();
    root = alternatives();
  }

  public static Optional<Syntax> of(String pattern) {
    if (pattern.length() > MAX_LENGTH
        || pattern.chars().anyMatch(character -> character > 127)
        || !compiles(pattern)) {
      return Optional.empty();
    }
    Syntax syntax = new Syntax(pattern);
    return syntax.simple && syntax.at == pattern.length() ? Optional.of(syntax) : Optional.empty();
  }

  public int groups() {
    return groups;
  }

  Node link() {
    return root.apply(new Node.End());
  }

  private static boolean compiles(String pattern) {
    try {
      return Pattern.compile(pattern) != null;
    } catch (PatternSyntaxException e) {
      return false;
    }
  }

  private Part alternatives() {
    List<Part> options = new ArrayList<>();
    do {
      options.add(sequence());
    } while (take("|"));
    return options.size() == 1
        ? options.get(0)
        : next -> new Node.Branch(options.stream().map(option -> option.apply(next)).toList());
  }

  private Part sequence() {
    List<Part> parts = new ArrayList<>();
    while (simple
        && at < pattern.length()
        && pattern.charAt(at) != '|'
        && pattern.charAt(at) != ')') {
      parts.add(part());
    }
    return last -> {
      Node node = last;
      for (int i = parts.size() - 1; i >= 0; i--) {
        node = parts.get(i).apply(node);
      }
      return node;
    };
  }

  private Part part() {
    if (take("^") || take("$")) {
      boolean atStart = pattern.charAt(at - 1) == '^';
      return next -> new Node.Anchor(atStart, next);
    } else if (take("(")) {
      return group();
    }
    Matcher character = take(CHARACTER);
    simple &= character != null;
    return character == null ? next -> next : quantified(setOf(character.group()));
  }

  private Part group() {
    int number = take("?:") ? 0 : ++groups;
    Part inner = alternatives();
    simple &= take(")");
    Part whole =
        number == 0
            ? inner
            : next -> new Node.Mark(2 * number, inner.apply(new Node.Mark(2 * number + 1, next)));
    return take("?") ? next -> new Node.Branch(List.of(whole.apply(next), next)) : whole;
  }

  private Part quantified(boolean[] set) {
    Matcher quantifier = take(QUANTIFIER);
    if (quantifier == null) {
      return next -> set[255] ? new Node.Repeat(set, 1, 1, false, next) : prepend(set, next);
    }
    String sign = quantifier.group(1);
    int least = sign == null ? Integer.parseInt(quantifier.group(2)) : sign.equals("+") ? 1 : 0;
    int most = mostOf(quantifier, least);
    boolean lazy = quantifier.group(5) != null;
    return next -> new Node.Repeat(set, least, most, lazy, next);
  }

  private static int mostOf(Matcher quantifier, int least) {
    if (quantifier.group(1) != null) {
      return quantifier.group(1).equals("?") ? 1 : Integer.MAX_VALUE;
    }
    return quantifier.group(3) == null
        ? least
        : quantifier.group(4) == null ? Integer.MAX_VALUE : Integer.parseInt(quantifier.group(4));
  }

  private static Node prepend(boolean[] set, Node next) {
    return next instanceof Node.Sequence rest
        ? new Node.Sequence(
            Stream.concat(Stream.<boolean[]>of(set), Arrays.stream(rest.sets))
                .toArray(boolean[][]::new),
            rest.next)
        : new Node.Sequence(new boolean[][] {set}, next);
  }

  /** Java says what the class holds. One letter stands for all that are not ASCII. */
  private boolean[] setOf(String characterClass) {
    Matcher matcher = Pattern.compile(flags + characterClass).matcher("");
    boolean[] set = new boolean[256];
    for (char character = 0; character < 128; character++) {
      set[character] = matcher.reset(String.valueOf(character)).matches();
    }
    Arrays.fill(set, 128, 256, matcher.reset("é").matches());
    return set;
  }

  private boolean take(String text) {
    boolean found = pattern.startsWith(text, at);
    at += found ? text.length() : 0;
    return found;
  }

  private @Nullable Matcher take(Pattern token) {
    Matcher matcher = token.matcher(pattern).region(at, pattern.length());
    if (!matcher.lookingAt()) {
      return null;
    }
    at = matcher.end();
    return matcher;
  }
}
