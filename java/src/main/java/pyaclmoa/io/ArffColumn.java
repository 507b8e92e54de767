package pyaclmoa.io;

import java.io.IOException;
import java.math.BigDecimal;
import java.text.ParsePosition;
import java.text.SimpleDateFormat;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Date;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TimeZone;
import weka.core.Attribute;

/** One ARFF attribute, and how its cells become numbers. */
public final class ArffColumn {
  private static final int MAX_CATEGORIES = 100_000;
  private static final int FEW_CLASSES = 20;

  /** What the cells hold. */
  public enum Type {
    NUMERIC,
    DATE,
    /** Categories that the header lists. */
    NOMINAL,
    /** Text, coded in order of first appearance. */
    STRING,
    /** Numbers taken as categories, coded in order of first appearance. */
    NUMBERED,
    IGNORED
  }

  private final String name;
  private final Type type;
  private final List<String> categories = new ArrayList<>();
  private final Map<String, Integer> codes = new HashMap<>();
  private SimpleDateFormat dates;

  ArffColumn(Attribute attribute, boolean kept, boolean asCategories) {
    name = attribute.name();
    type = kept ? typeOf(attribute, asCategories) : Type.IGNORED;
    if (type == Type.NOMINAL) {
      for (int value = 0; value < attribute.numValues(); value++) {
        add(attribute.value(value));
      }
    } else if (type == Type.DATE) {
      // Weka would use this machine's language and time zone.
      dates = new SimpleDateFormat(attribute.getDateFormat(), Locale.US);
      dates.setTimeZone(TimeZone.getTimeZone("UTC"));
      dates.setLenient(false);
    }
  }

  public String name() {
    return name;
  }

  public Type type() {
    return type;
  }

  public List<String> categories() {
    return List.copyOf(categories);
  }

  public boolean isNominal() {
    return type == Type.NOMINAL || needsFirstPass();
  }

  /**
   * Whether these are measures or ids rather than classes. Python applies the same rule to tables
   * that never reach Java, and a test holds the two together.
   */
  public boolean looksContinuousOrLikeAnId(long rows) {
    int count = categories.size();
    double[] numbers =
        categories.stream()
            .mapToDouble(ArffColumn::asNumber)
            .filter(Double::isFinite)
            .sorted()
            .toArray();
    boolean many = count > FEW_CLASSES;
    boolean mostlyUnique = count > rows / 2.0;
    boolean numeric = numbers.length > 0.9 * count;
    boolean fractional = numeric && Arrays.stream(numbers).anyMatch(number -> number % 1 != 0);
    // Class codes are nearly consecutive; prices and counts have gaps.
    boolean gapped =
        numeric
            && count > 5 * FEW_CLASSES
            && numbers[numbers.length - 1] - numbers[0] > 1.2 * count;
    return needsFirstPass()
        && (gapped
            || (many && (mostlyUnique || fractional))
            || (fractional && mostlyUnique && count > FEW_CLASSES / 2));
  }

  boolean isNumberOrFlag() {
    return type == Type.NUMERIC || type == Type.NOMINAL && categories.size() == 2;
  }

  boolean needsFirstPass() {
    return type == Type.STRING || type == Type.NUMBERED;
  }

  /** Reads a cell. Only the first pass may add categories, so later ones can share the column. */
  double read(ArffLine line, boolean firstPass) throws IOException {
    if (line.skipMissing()) {
      return Double.NaN;
    }
    if (type == Type.NUMERIC) {
      return line.number();
    }
    if (type == Type.NUMBERED) {
      return code(line.number(), firstPass);
    }
    String word = line.word();
    if (type == Type.IGNORED) {
      return Double.NaN;
    }
    return type == Type.DATE ? milliseconds(word) : code(word, firstPass && type == Type.STRING);
  }

  /** The value of a cell that a sparse row leaves out. */
  double omitted(boolean firstPass) {
    if (type == Type.NUMBERED) {
      return code(0, firstPass);
    }
    return type == Type.STRING ? Double.NaN : 0;
  }

  private static double asNumber(String label) {
    try {
      return new BigDecimal(label.replace(',', '.')).doubleValue();
    } catch (NumberFormatException word) {
      return Double.NaN;
    }
  }

  private static Type typeOf(Attribute attribute, boolean asCategories) {
    if (attribute.isDate()) {
      return asCategories ? Type.STRING : Type.DATE;
    }
    if (attribute.isNumeric()) {
      return asCategories ? Type.NUMBERED : Type.NUMERIC;
    }
    return attribute.isNominal() ? Type.NOMINAL : Type.STRING;
  }

  private double code(double number, boolean mayAdd) {
    return Double.isNaN(number)
        ? number
        : code(BigDecimal.valueOf(number).stripTrailingZeros().toPlainString(), mayAdd);
  }

  private int code(String category, boolean mayAdd) {
    Integer code = codes.get(category);
    if (code == null && !mayAdd) {
      throw new IllegalArgumentException(
          ArffLine.quote(category) + " is not in the header's list: correct it, or add it there.");
    }
    return code == null ? add(category) : code;
  }

  private int add(String category) {
    // Strings may be text, which Python tells apart.
    if (categories.size() == MAX_CATEGORIES && type != Type.STRING) {
      String look = type == Type.NUMBERED ? " looks continuous, and" : "";
      throw new IllegalArgumentException(
          ArffLine.quote(name)
              + look
              + " is past the limit of 100,000 categories: leave it out with --ignore,"
              + " or name another class column with --target.");
    }
    codes.put(category, categories.size());
    categories.add(category);
    return categories.size() - 1;
  }

  private synchronized double milliseconds(String word) {
    ParsePosition end = new ParsePosition(0);
    Date date = dates.parse(word, end);
    if (date == null || end.getIndex() < word.length()) {
      throw new IllegalArgumentException(
          ArffLine.quote(word)
              + " is not a date of the form "
              + dates.toPattern()
              + ": correct it.");
    }
    return date.getTime();
  }
}
