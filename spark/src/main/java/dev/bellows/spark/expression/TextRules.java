package dev.bellows.spark.expression;

import dev.bellows.engine.term.Concatenation;
import dev.bellows.engine.term.Functions;
import dev.bellows.engine.term.NestedFunctions;
import dev.bellows.kernel.column.Type;
import dev.bellows.kernel.expression.Expression;
import dev.bellows.kernel.expression.Expressions;
import dev.bellows.kernel.text.Edits;
import dev.bellows.kernel.text.LetterCase;
import dev.bellows.kernel.text.TextFunction;
import dev.bellows.kernel.text.Urls;
import dev.bellows.kernel.text.Utf8;
import dev.bellows.spark.interop.Scala;
import dev.bellows.spark.interop.Trees;
import dev.bellows.spark.row.Layout;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.ArrayJoin;
import org.apache.spark.sql.catalyst.expressions.Concat;
import org.apache.spark.sql.catalyst.expressions.ConcatWs;
import org.apache.spark.sql.catalyst.expressions.Crc32;
import org.apache.spark.sql.catalyst.expressions.Lower;
import org.apache.spark.sql.catalyst.expressions.Md5;
import org.apache.spark.sql.catalyst.expressions.Sha1;
import org.apache.spark.sql.catalyst.expressions.Sha2;
import org.apache.spark.sql.catalyst.expressions.StringInstr;
import org.apache.spark.sql.catalyst.expressions.StringLPad;
import org.apache.spark.sql.catalyst.expressions.StringLocate;
import org.apache.spark.sql.catalyst.expressions.StringRPad;
import org.apache.spark.sql.catalyst.expressions.StringReplace;
import org.apache.spark.sql.catalyst.expressions.StringSplitSQL;
import org.apache.spark.sql.catalyst.expressions.StringTranslate;
import org.apache.spark.sql.catalyst.expressions.StringTrim;
import org.apache.spark.sql.catalyst.expressions.StringTrimLeft;
import org.apache.spark.sql.catalyst.expressions.StringTrimRight;
import org.apache.spark.sql.catalyst.expressions.SubstringIndex;
import org.apache.spark.sql.catalyst.expressions.Upper;
import org.apache.spark.sql.catalyst.expressions.UrlCodec$;
import org.apache.spark.sql.catalyst.expressions.objects.StaticInvoke;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.StringType;
import scala.Option;

/** Functions that build strings. They take constant patterns, and strings that compare as bytes. */
final class TextRules {
  /** A longer constant could make one value outgrow the check on a batch's size. */
  private static final int MAX_GROWTH = 1 << 12;

  private TextRules() {}

  static void register(Rules rules) {
    rules.addText(Upper.class, upper -> Optional.of(() -> new LetterCase(true)));
    rules.addText(Lower.class, lower -> Optional.of(() -> new LetterCase(false)));
    rules.addText(StringTrim.class, trim -> trim(trim.trimStr(), true, true));
    rules.addText(StringTrimLeft.class, trim -> trim(trim.trimStr(), true, false));
    rules.addText(StringTrimRight.class, trim -> trim(trim.trimStr(), false, true));
    rules.addText(
        StringReplace.class,
        replace ->
            Literals.someBytes(replace.searchExpr())
                .flatMap(
                    part ->
                        Literals.bytes(replace.replaceExpr())
                            .map(other -> () -> Edits.replace(part, other))));
    rules.addText(
        StringInstr.class,
        search -> Literals.someBytes(search.substr()).map(part -> () -> Edits.position(part)));
    rules.addText(
        SubstringIndex.class,
        cut ->
            Literals.someBytes(cut.delimExpr())
                .flatMap(
                    delimiter ->
                        Literals.integer(cut.countExpr())
                            .filter(count -> count != 0 && count != Integer.MIN_VALUE)
                            .map(count -> () -> Edits.upToDelimiter(delimiter, count))));
    rules.addText(StringLPad.class, pad -> pad(pad.len(), pad.pad(), true));
    rules.addText(StringRPad.class, pad -> pad(pad.len(), pad.pad(), false));
    rules.addText(Md5.class, digest -> Optional.of(() -> Edits.digest("MD5")));
    rules.addText(Sha1.class, digest -> Optional.of(() -> Edits.digest("SHA-1")));
    rules.addText(
        Sha2.class,
        digest ->
            Literals.integer(digest.right())
                .filter(Set.of(256, 384, 512)::contains)
                .map(bits -> () -> Edits.digest("SHA-" + bits)));
    rules.addText(StringTranslate.class, TextRules::translate);
    rules.addText(Crc32.class, checksum -> Optional.of(Edits::checksum));
    rules.add(StringLocate.class, TextRules::locate);
    rules.add(Concat.class, TextRules::concat);
    rules.add(ConcatWs.class, TextRules::concatWithSeparator);
    rules.add(ArrayJoin.class, TextRules::join);
    rules.add(
        StringSplitSQL.class,
        (split, to) ->
            to.total(
                split,
                Literals.someBytes(split.delimiter())
                    .map(delimiter -> NestedFunctions.split(() -> Edits.splitAt(delimiter))),
                split.str()));
  }

  private static Optional<Functions.Maker<TextFunction>> trim(
      Option<org.apache.spark.sql.catalyst.expressions.Expression> characters,
      boolean left,
      boolean right) {
    Optional<byte[]> dropped =
        characters.isEmpty() ? Optional.of(new byte[] {' '}) : Literals.bytes(characters.get());
    return dropped
        .filter(bytes -> Utf8.isAscii(bytes, 0, bytes.length))
        .map(bytes -> () -> Edits.trim(bytes, left, right));
  }

  private static Optional<Functions.Maker<TextFunction>> pad(
      org.apache.spark.sql.catalyst.expressions.Expression length,
      org.apache.spark.sql.catalyst.expressions.Expression filler,
      boolean onLeft) {
    return Literals.integer(length)
        .filter(size -> size > 0 && size <= MAX_GROWTH)
        .flatMap(
            size ->
                Literals.bytes(filler)
                    .filter(bytes -> bytes.length == 1)
                    .map(bytes -> () -> Edits.pad(size, bytes[0], onLeft)));
  }

  private static Expression locate(StringLocate locate, Translation to) {
    Optional<byte[]> part =
        Literals.someBytes(locate.substr())
            .filter(bytes -> Literals.integer(locate.start()).equals(Optional.of(1)));
    return to.total(
        locate,
        part.map(bytes -> Functions.ofText(Type.INT32, () -> Edits.position(bytes))),
        locate.str());
  }

  /** Spark writes some functions as calls of its static methods. */
  static Expression invoke(StaticInvoke call, Translation to) {
    boolean decodes =
        call.staticObject() == UrlCodec$.class
            && call.functionName().equals("decode")
            && Layout.canCompare(call.dataType());
    return decodes
        ? to.partial(
            call, Functions.ofText(Type.BYTES, Urls::decode), List.of(call.arguments().head()))
        : to.decline(call, call.functionName() + " has no kernel");
  }

  /** Only between ASCII characters. */
  private static Optional<Functions.Maker<TextFunction>> translate(StringTranslate change) {
    Optional<byte[]> targets = Literals.bytes(change.replaceExpr()).filter(TextRules::isPrintable);
    return Literals.bytes(change.matchingExpr())
        .filter(TextRules::isPrintable)
        .flatMap(from -> targets.map(into -> () -> Edits.translate(from, into)));
  }

  private static boolean isPrintable(byte[] text) {
    return IntStream.range(0, text.length).allMatch(at -> text[at] > 0);
  }

  private static Expression concat(Concat concat, Translation to) {
    if (concat.dataType() instanceof ArrayType array && Layout.canNest(array.elementType())) {
      return to.of(ArrayRules.joined(Trees.children(concat)));
    }
    return Layout.canCompare(concat.dataType()) && concat.children().nonEmpty()
        ? to.total(concat, Concatenation.ofAll(), Trees.children(concat))
        : to.declineTypes(concat);
  }

  private static Expression concatWithSeparator(ConcatWs concat, Translation to) {
    List<org.apache.spark.sql.catalyst.expressions.Expression> parts =
        Scala.list(concat.children().drop(1).toList());
    Optional<byte[]> separator = Literals.bytes(concat.children().head());
    if (separator.isEmpty() || parts.isEmpty()) {
      return to.decline(concat, "the separator is not a constant");
    } else if (parts.size() == 1 && parts.get(0).dataType() instanceof ArrayType) {
      org.apache.spark.sql.catalyst.expressions.Expression joined =
          new ArrayJoin(parts.get(0), concat.children().head(), Option.empty());
      return Expressions.coalesce(to.of(joined), new Expression.Text(new byte[0]));
    }
    return parts.stream().allMatch(part -> part.dataType() instanceof StringType)
        ? to.total(concat, Concatenation.separated(separator.get()), parts)
        : to.declineTypes(concat);
  }

  private static Expression join(ArrayJoin join, Translation to) {
    Optional<byte[]> separator =
        Literals.bytes(join.delimiter()).filter(bytes -> join.nullReplacement().isEmpty());
    return to.total(join, separator.map(Concatenation::ofElements), join.array());
  }
}
