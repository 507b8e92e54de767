package pyaclmoa.io;

import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import weka.core.Attribute;
import weka.core.converters.ArffLoader.ArffReader;

/** Reads the declarations of an ARFF file with Weka. */
final class ArffHeader {
  private static final int MAX_COLUMNS = 1 << 20;
  private static final String HINT = "start the file with @relation, @attribute and @data lines.";

  private ArffHeader() {}

  /** Reads up to the {@code @data} line. */
  static List<Attribute> read(Lines lines) throws IOException {
    List<Attribute> attributes = new ArrayList<>();
    while (lines.advance()) {
      String line = lines.line().strip();
      if (startsWith(line, "@attribute")) {
        if (attributes.size() == MAX_COLUMNS) {
          throw lines.refusal("the file is past the limit of 1,048,576 columns: keep fewer.");
        }
        attributes.add(attribute(lines));
      } else if (startsWith(line, "@data") && isBlank(line.substring(5)) && !attributes.isEmpty()) {
        return attributes;
      } else if (!isBlank(line) && !startsWith(line, "@relation")) {
        throw lines.refusal(ArffLine.quote(line) + " does not belong here: " + HINT);
      }
    }
    throw lines.refusal("the file ends before its @data line: " + HINT);
  }

  /** Weka gets one whole line at a time: it loops on a cut one, and refuses a repeated name. */
  private static Attribute attribute(Lines lines) {
    String header = "@relation r\n" + lines.line() + "\n@data\n";
    try {
      return new ArffReader(new StringReader(header), 0, false).getStructure().attribute(0);
    } catch (IOException | RuntimeException invalid) {
      // Weka meets a stray brace with a NullPointerException, whose message helps nobody.
      String message =
          invalid instanceof NullPointerException ? "stray brace" : invalid.getMessage();
      String reason = message.replaceAll("(?s)(, read |\\R).*", "");
      throw lines.refusal(
          ArffLine.quote(lines.line())
              + " is not valid ("
              + reason
              + "): give a name, quoted if it has spaces, then numeric, string, date or {a,b}.");
    }
  }

  private static boolean startsWith(String line, String keyword) {
    return line.regionMatches(true, 0, keyword, 0, keyword.length());
  }

  private static boolean isBlank(String text) {
    return new ArffLine(text).atEnd();
  }
}
