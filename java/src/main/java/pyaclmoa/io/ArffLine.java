package pyaclmoa.io;

import java.io.IOException;
import java.io.StreamTokenizer;
import java.io.StringReader;

/**
 * A cursor over one line of ARFF data.
 *
 * <p>Weka's tokenizer takes commas for blanks, so it cannot see an empty cell, and it lets a quote
 * stay open. This one reads the same syntax and refuses both.
 */
final class ArffLine {
  private static final int EXACT_DIGITS = 15;
  private static final double[] POWERS_OF_TEN = {
    1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15
  };

  private final String text;
  private int at;

  ArffLine(String text) {
    this.text = text;
    moveTo(0);
  }

  /** Whether nothing but a comment is left. */
  boolean atEnd() {
    return at == text.length() || text.charAt(at) == '%';
  }

  boolean isAt(char symbol) {
    return at < text.length() && text.charAt(at) == symbol;
  }

  /** Steps over the symbol if it comes next. */
  boolean skip(char symbol) {
    boolean found = isAt(symbol);
    if (found) {
      moveTo(at + 1);
    }
    return found;
  }

  /** Steps over an unquoted {@code ?} if it comes next. */
  boolean skipMissing() {
    return isAt('?') && endsWord(at + 1) && skip('?');
  }

  String word() throws IOException {
    if (isAt('\'') || isAt('"')) {
      return quotedWord();
    }
    int end = at;
    while (!endsWord(end)) {
      end++;
    }
    if (end == at) {
      throw new IllegalArgumentException(
          atEnd()
              ? "the row ends before this column: complete it, with ? for a missing value."
              : "the cell is empty: write ? for a missing value.");
    }
    String word = text.substring(at, end);
    moveTo(end);
    return word;
  }

  /** Short decimals are one exact integer over another, so the division rounds correctly. */
  double number() throws IOException {
    boolean negative = isAt('-');
    int end = negative ? at + 1 : at;
    int point = -1;
    int digits = 0;
    long mantissa = 0;
    for (; end < text.length(); end++) {
      char next = text.charAt(end);
      if (next >= '0' && next <= '9') {
        mantissa = 10 * mantissa + (next - '0');
        digits++;
      } else if (next == '.' && point < 0) {
        point = digits;
      } else {
        break;
      }
    }
    if (digits == 0 || digits > EXACT_DIGITS || !endsWord(end)) {
      return parseNumber(word());
    }
    moveTo(end);
    double magnitude = point < 0 ? mantissa : mantissa / POWERS_OF_TEN[digits - point];
    return negative ? -magnitude : magnitude;
  }

  String rest() {
    return text.substring(at);
  }

  /** The text as an error message shows it. */
  static String quote(String text) {
    String start = text.length() > 40 ? text.substring(0, 40) + "..." : text;
    return "'" + start.replaceAll("\\p{Cntrl}", " ") + "'";
  }

  private static double parseNumber(String word) {
    if (MissingWords.include(word)) {
      return Double.NaN;
    }
    try {
      double value = Double.parseDouble(word);
      // Java would also take the literals 1d and 1f.
      if (Double.isFinite(value) && !Character.isLetter(word.charAt(word.length() - 1))) {
        return value;
      }
    } catch (NumberFormatException notANumber) {
      // Refused below.
    }
    throw new IllegalArgumentException(
        quote(word) + " is not a finite number: correct it, or write ? for a missing value.");
  }

  private String quotedWord() throws IOException {
    int end = at + 1;
    while (end < text.length() && text.charAt(end) != text.charAt(at)) {
      end += text.charAt(end) == '\\' ? 2 : 1;
    }
    if (end >= text.length()) {
      throw new IllegalArgumentException("the quote in " + quote(rest()) + " is open: close it.");
    }
    String word = text.substring(at + 1, end);
    if (word.indexOf('\\') >= 0) {
      // Weka decodes the header's escapes with this class, and the two must agree.
      StreamTokenizer escapes = new StreamTokenizer(new StringReader(text.substring(at, end + 1)));
      escapes.nextToken();
      word = escapes.sval;
    }
    moveTo(end + 1);
    return word;
  }

  private boolean endsWord(int index) {
    if (index == text.length()) {
      return true;
    }
    char next = text.charAt(index);
    return next == ',' || next <= ' ' || next == '%' || next == '{' || next == '}';
  }

  private void moveTo(int index) {
    at = index;
    while (at < text.length() && text.charAt(at) <= ' ') {
      at++;
    }
  }
}
