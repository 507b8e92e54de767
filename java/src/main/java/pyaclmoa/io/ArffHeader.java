package pyaclmoa.io;

import java.io.File;
import java.io.IOException;
import java.io.StringReader;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import weka.core.Attribute;
import weka.core.converters.ArffLoader.ArffReader;

/**
 * The declarations of an ARFF file, as Weka reads them.
 *
 * @param lines the number of lines before the rows
 */
public record ArffHeader(File file, Charset charset, List<Attribute> attributes, long lines) {
  private static final int MAX_COLUMNS = 1 << 20;
  private static final String HINT = "start the file with @relation, @attribute and @data lines.";

  public static ArffHeader read(File file, Charset charset) throws IOException {
    try (Lines lines = new Lines(file, charset)) {
      return new ArffHeader(file, charset, attributes(lines), lines.number());
    }
  }

  public String[] names() {
    return attributes.stream().map(Attribute::name).toArray(String[]::new);
  }

  /** The file, open at its first row. */
  Lines dataLines() throws IOException {
    Lines opened = new Lines(file, charset);
    while (opened.number() < lines) {
      opened.advance();
    }
    return opened;
  }

  /** Reads up to the {@code @data} line. */
  private static List<Attribute> attributes(Lines lines) throws IOException {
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
