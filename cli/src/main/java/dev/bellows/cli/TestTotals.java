package dev.bellows.cli;

import dev.bellows.cli.test.Tally;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;
import org.xml.sax.SAXException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** The end of {@code ./bellows test}: sums Surefire's reports over all modules. */
@Command(name = "test-totals", hidden = true)
final class TestTotals implements Callable<Integer> {
  @Parameters List<File> reports = new ArrayList<>();

  private final Tally tally = new Tally();

  @Override
  public Integer call() throws IOException, ParserConfigurationException, SAXException {
    for (File report : reports) {
      NodeList tests =
          DocumentBuilderFactory.newInstance()
              .newDocumentBuilder()
              .parse(report)
              .getElementsByTagName("testcase");
      for (int index = 0; index < tests.getLength(); index++) {
        count((Element) tests.item(index));
      }
    }
    tally.print(System.out, "");
    return tally.isSuccess() ? 0 : 1;
  }

  private void count(Element test) {
    if (has(test, "failure") || has(test, "error")) {
      tally.fail(test.getAttribute("classname") + "." + test.getAttribute("name"));
    } else if (test.getElementsByTagName("skipped").item(0) instanceof Element skipped) {
      tally.skip(reason(skipped));
    } else {
      tally.pass();
    }
  }

  private static boolean has(Element test, String tag) {
    return test.getElementsByTagName(tag).getLength() > 0;
  }

  /** A disabled test has a message, and one whose assumption failed has a stack trace. */
  private static String reason(Element skipped) {
    return (skipped.getAttribute("message") + "\n" + skipped.getTextContent())
        .strip()
        .lines()
        .findFirst()
        .orElse("no reason given")
        .replaceFirst("^([\\w.]+Exception: )?(Assumption failed: )?", "");
  }
}
