package dev.bellows.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bellows.cli.SqlScript.Statement;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SqlScriptTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT 'a;b', \"c;d\", `e;f`",
        "SELECT 'it\\'s;', 'it''s;'",
        "select r'ends with \\'",
        "SELECT '--;', '/*;', '😀;'",
        "SELECT 1 -- it's; so\n + 2",
        "SELECT /* a; /* nested; */ it's; */ 1",
        "SELECT /*+ BROADCAST(t) */ * FROM t",
        "SET a.path=/x/y*z",
        "BEGIN DECLARE x INT; IF x > 0 THEN SELECT 1; END IF; END"
      })
  void aStatementEndsAtItsOwnSemicolon(String statement) {
    assertThat(SqlScript.split(statement + "; SELECT 2"))
        .extracting(Statement::text)
        .containsExactly(statement, "SELECT 2");
  }

  @Test
  void commentsAndEmptyStatementsAreDroppedAndLinesCounted() {
    assertThat(
            SqlScript.split("-- title;\r\n;;\r\nSELECT 'a\r\nb';\r\n/* c */ SELECT 2;\r\n-- end"))
        .containsExactly(new Statement("SELECT 'a\nb'", 3), new Statement("SELECT 2", 5));
  }

  @Test
  void anUnclosedCommentIsLeftForSparkToReport() {
    assertThat(SqlScript.split("SELECT 1; /* oops; SELECT 2;"))
        .extracting(Statement::text)
        .containsExactly("SELECT 1", "/* oops; SELECT 2;");
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
  void aByteOrderMarkNamesTheEncoding(String encoding) throws IOException {
    assertThat(decode("\uFEFFSELECT 'é'", Charset.forName(encoding))).isEqualTo("SELECT 'é'");
  }

  @Test
  void otherEncodingsAreRefusedRatherThanMisread() {
    assertThatThrownBy(() -> decode("SELECT 'é'", ISO_8859_1))
        .isInstanceOf(CharacterCodingException.class);
  }

  private static String decode(String text, Charset charset) throws IOException {
    return SqlScript.decode(new ByteArrayInputStream(text.getBytes(charset)));
  }
}
