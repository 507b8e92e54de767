package pyaclmoa.io;

import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.Scanner;
import java.util.Set;
import java.util.stream.Collectors;

/** The words that stand for a missing number. Python reads the same list. */
final class MissingWords {
  private static final Set<String> WORDS =
      new Scanner(
              MissingWords.class.getResourceAsStream("missing-words.txt"), StandardCharsets.UTF_8)
          .tokens()
          .collect(Collectors.toUnmodifiableSet());

  private MissingWords() {}

  static boolean include(String word) {
    return WORDS.contains(word.toLowerCase(Locale.ROOT));
  }
}
