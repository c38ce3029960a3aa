package dev.bellows.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.misc.Interval;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.spark.sql.catalyst.parser.SqlBaseLexer;
import org.apache.spark.sql.catalyst.parser.UpperCaseCharStream;
import org.apache.spark.sql.execution.SparkSqlParser;

/** Cuts SQL text into statements with Spark's own lexer, so that both agree on every quote. */
final class SqlScript {
  /** A statement, and the line of the script on which it starts. */
  record Statement(String text, int line) {}

  private SqlScript() {}

  /** Reads UTF-8, or what a byte order mark announces. Anything else is an error. */
  static String decode(InputStream bytes) throws IOException {
    BOMInputStream input =
        BOMInputStream.builder()
            .setInputStream(bytes)
            .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
            .get();
    Charset charset = input.hasBOM() ? Charset.forName(input.getBOMCharsetName()) : UTF_8;
    return charset.newDecoder().decode(ByteBuffer.wrap(input.readAllBytes())).toString();
  }

  static List<Statement> split(String script) {
    // With Windows' line ends, a string that spans lines would have another value.
    String text = script.replaceAll("\r\n?", "\n");
    SqlBaseLexer lexer = new SqlBaseLexer(new UpperCaseCharStream(CharStreams.fromString(text)));
    List<Statement> statements = new ArrayList<>();
    List<Token> pending = new ArrayList<>();
    for (Token token : lexer.getAllTokens()) {
      if (token.getType() == SqlBaseLexer.SEMICOLON && !insideBlock(pending)) {
        flush(pending, statements);
      } else if (token.getChannel() == Token.DEFAULT_CHANNEL || isUnclosedComment(token, lexer)) {
        pending.add(token);
      }
    }
    flush(pending, statements);
    return statements;
  }

  /** Such a comment swallows the rest of the script. Spark must see it, to report it. */
  private static boolean isUnclosedComment(Token token, SqlBaseLexer lexer) {
    return lexer.has_unclosed_bracketed_comment
        && token.getStopIndex() == token.getInputStream().size() - 1;
  }

  /** A BEGIN ... END block has semicolons of its own, and ends where it first parses. */
  private static boolean insideBlock(List<Token> tokens) {
    if (tokens.isEmpty() || tokens.get(0).getType() != SqlBaseLexer.BEGIN) {
      return false;
    }
    try {
      new SparkSqlParser().parsePlan(text(tokens));
      return false;
    } catch (Exception incomplete) {
      return true;
    }
  }

  private static void flush(List<Token> tokens, List<Statement> statements) {
    if (!tokens.isEmpty()) {
      statements.add(new Statement(text(tokens), tokens.get(0).getLine()));
      tokens.clear();
    }
  }

  private static String text(List<Token> tokens) {
    Token first = tokens.get(0);
    Token last = tokens.get(tokens.size() - 1);
    return first.getInputStream().getText(Interval.of(first.getStartIndex(), last.getStopIndex()));
  }
}
