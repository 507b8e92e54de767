package pyaclmoa.rolling;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import pyaclmoa.engine.Answer;

/** Looks over labels that are given freely. They may be sorted by anything, or all of one class. */
final class History implements Serializable {
  private static final double MOST_SHARE_ABSENT = 0.2;

  /** With no more labels than this for each class present, others may be absent by chance. */
  private static final int FEW_OF_EACH = 4;

  private final Map<Integer, Long> counts = new HashMap<>();
  private long total;

  /** Hears of any label, given freely or not. */
  void count(Answer answer) {
    counts.merge(answer.label(), 1L, Long::sum);
    total++;
  }

  /**
   * Whether these labels lack classes that were common before them, and so would pass for a drift.
   */
  boolean isOneSided(List<Answer> free) {
    Set<Integer> present = new HashSet<>();
    free.forEach(answer -> present.add(answer.label()));
    long absent = total - present.stream().mapToLong(code -> counts.getOrDefault(code, 0L)).sum();
    return absent > MOST_SHARE_ABSENT * total && free.size() > FEW_OF_EACH * present.size();
  }

  static List<Answer> shuffled(List<Answer> answers, SplittableRandom random) {
    List<Answer> shuffled = new ArrayList<>(answers);
    for (int i = 1; i < shuffled.size(); i++) {
      Collections.swap(shuffled, i, random.nextInt(i + 1));
    }
    return shuffled;
  }
}
