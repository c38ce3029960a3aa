package dev.bellows.spark.expression;

import dev.bellows.engine.term.ColumnFunction;
import dev.bellows.engine.term.Functions;
import dev.bellows.engine.term.NestedFunctions;
import dev.bellows.kernel.column.Type;
import dev.bellows.kernel.json.JsonReader;
import dev.bellows.kernel.json.JsonShape;
import dev.bellows.kernel.regex.Regex;
import dev.bellows.kernel.regex.Syntax;
import dev.bellows.kernel.text.TextFunction;
import dev.bellows.kernel.text.Urls;
import dev.bellows.spark.interop.Scala;
import dev.bellows.spark.row.Layout;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetJsonObject;
import org.apache.spark.sql.catalyst.expressions.JsonToStructs;
import org.apache.spark.sql.catalyst.expressions.RLike;
import org.apache.spark.sql.catalyst.expressions.RegExpExtract;
import org.apache.spark.sql.catalyst.expressions.RegExpExtractAll;
import org.apache.spark.sql.catalyst.expressions.RegExpReplace;
import org.apache.spark.sql.catalyst.expressions.StringSplit;
import org.apache.spark.sql.catalyst.expressions.objects.Invoke;
import org.apache.spark.sql.catalyst.expressions.url.ParseUrlEvaluator;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/** Regular expressions, JSON and URLs. Spark does the patterns and the values that ours do not. */
final class PatternRules {
  private static final Pattern GROUP_REFERENCE = Pattern.compile("\\$(\\d)(?!\\d)");

  private PatternRules() {}

  static void register(Rules rules) {
    rules.addText(
        RLike.class, test -> syntaxOf(test.right()).map(syntax -> () -> new Regex(syntax).test()));
    rules.addText(
        RegExpExtract.class,
        extract ->
            syntaxOf(extract.regexp())
                .flatMap(
                    syntax ->
                        groupOf(extract.idx(), syntax)
                            .map(group -> () -> new Regex(syntax).extract(group))));
    rules.addText(
        RegExpReplace.class,
        replace ->
            syntaxOf(replace.regexp())
                .filter(syntax -> Literals.integer(replace.pos()).equals(Optional.of(1)))
                .flatMap(syntax -> replacement(syntax, replace.rep())));
    rules.add(
        RegExpExtractAll.class,
        (extract, to) ->
            to.total(
                extract,
                syntaxOf(extract.regexp())
                    .flatMap(
                        syntax ->
                            groupOf(extract.idx(), syntax).map(group -> pieces(syntax, group))),
                extract.subject()));
    rules.add(
        StringSplit.class,
        (split, to) ->
            to.total(
                split,
                syntaxOf(split.regex())
                    .filter(syntax -> Literals.integer(split.limit()).orElse(1) <= 0)
                    .map(syntax -> pieces(syntax, -1)),
                split.str()));
    rules.add(GetJsonObject.class, JsonTuples::translateOne);
    rules.add(JsonToStructs.class, PatternRules::fromJson);
    rules.add(Invoke.class, PatternRules::parseUrl);
  }

  /** LIKE, with any wildcards and escapes. */
  static Optional<ColumnFunction> like(String pattern, char escape) {
    StringBuilder regex = new StringBuilder("(?s)^");
    for (int i = 0; i < pattern.length(); i++) {
      char next = pattern.charAt(i);
      if (next != escape && (next == '%' || next == '_')) {
        regex.append(next == '%' ? ".*" : ".");
        continue;
      } else if (next == escape
          && (++i == pattern.length() || ("%_" + escape).indexOf(pattern.charAt(i)) < 0)) {
        return Optional.empty();
      }
      regex
          .append(Character.isLetterOrDigit(pattern.charAt(i)) ? "" : "\\")
          .append(pattern.charAt(i));
    }
    return Syntax.of(regex + "$")
        .map(syntax -> Functions.ofText(Type.INT32, () -> new Regex(syntax).test()));
  }

  private static Optional<Syntax> syntaxOf(Expression pattern) {
    return Literals.text(pattern).flatMap(Syntax::of);
  }

  private static Optional<Integer> groupOf(Expression index, Syntax syntax) {
    return Literals.integer(index).filter(group -> group >= 0 && group <= syntax.groups());
  }

  private static ColumnFunction pieces(Syntax syntax, int group) {
    return NestedFunctions.split(() -> new Regex(syntax).pieces(group));
  }

  private static Optional<Functions.Maker<TextFunction>> replacement(
      Syntax syntax, Expression replacement) {
    String template = Literals.text(replacement).orElse("\\");
    List<String> texts = List.of(GROUP_REFERENCE.split(template, -1));
    int[] groups =
        GROUP_REFERENCE
            .matcher(template)
            .results()
            .mapToInt(found -> Integer.parseInt(found.group(1)))
            .toArray();
    if (texts.stream().anyMatch(text -> text.contains("\\") || text.contains("$"))
        || IntStream.of(groups).anyMatch(group -> group > syntax.groups())) {
      return Optional.empty();
    }
    List<byte[]> encoded = texts.stream().map(Literals::encode).toList();
    return Optional.of(() -> new Regex(syntax).replace(encoded, groups));
  }

  private static dev.bellows.kernel.expression.Expression fromJson(
      JsonToStructs parse, Translation to) {
    String corrupt = SQLConf.get().columnNameOfCorruptRecord();
    boolean plain =
        parse.options().isEmpty()
            && parse.dataType() instanceof StructType struct
            && struct.getFieldIndex(corrupt).isEmpty();
    return to.partial(
        parse,
        shapeOf(parse.dataType()).filter(shape -> plain).map(PatternRules::reading),
        parse.child());
  }

  private static ColumnFunction reading(JsonShape shape) {
    return scope -> {
      JsonReader reader = new JsonReader(shape);
      return (arguments, rows, leave) -> reader.readDocuments(arguments[0], rows, leave);
    };
  }

  private static Optional<JsonShape> shapeOf(DataType type) {
    if (type instanceof ArrayType array) {
      return shapeOf(array.elementType()).map(JsonShape.Array::new);
    } else if (type instanceof StructType struct) {
      List<String> names = List.of(struct.fieldNames());
      List<JsonShape> fields =
          Arrays.stream(struct.fields())
              .filter(field -> !field.metadata().contains("EXISTS_DEFAULT"))
              .flatMap(field -> shapeOf(field.dataType()).stream())
              .toList();
      return !names.isEmpty()
              && fields.size() == names.size()
              && Set.copyOf(names).size() == names.size()
          ? Optional.of(new JsonShape.Struct(names, fields))
          : Optional.empty();
    }
    return List.of(
                DataTypes.BooleanType,
                DataTypes.IntegerType,
                DataTypes.LongType,
                DataTypes.DoubleType,
                DataTypes.StringType)
            .contains(type)
        ? Optional.of(new JsonShape.Scalar(Layout.of(type)))
        : Optional.empty();
  }

  private static dev.bellows.kernel.expression.Expression parseUrl(Invoke call, Translation to) {
    if (Literals.value(call.targetObject(), ParseUrlEvaluator.class).isEmpty()) {
      return to.decline(call, call.prettyName() + " has no kernel");
    }
    List<Expression> arguments = Scala.list(call.arguments());
    String name = Literals.text(arguments.get(1)).orElse("");
    Optional<Functions.Maker<TextFunction>> function =
        arguments.size() == 2
            ? Arrays.stream(Urls.Part.values())
                .filter(part -> part.name().equals(name))
                .findFirst()
                .map(part -> () -> Urls.part(part))
            : Literals.text(arguments.get(2))
                .filter(key -> name.equals("QUERY") && key.matches("[\\w-]+"))
                .map(key -> () -> Urls.parameter(Literals.encode(key)));
    return to.partial(
        call, function.map(maker -> Functions.ofText(Type.BYTES, maker)), arguments.get(0));
  }
}
