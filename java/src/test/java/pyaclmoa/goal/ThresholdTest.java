package pyaclmoa.goal;

import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;

class ThresholdTest {
  /** A day's 19 likeliest rows, of which 6 were of the class. */
  private static Threshold afterADayAt(double probability) {
    Threshold threshold = new Threshold();
    for (int row = 0; row < 19; row++) {
      threshold.learn(probability, row < 6, 1);
    }
    return threshold;
  }

  @Test
  void oneLuckyDrawDoesNotFlagAllItsLike() {
    Threshold threshold = afterADayAt(0.6);
    threshold.learn(0.2, true, 981);
    assertTrue(threshold.value() > 0.2);
  }

  @Test
  void timidProbabilitiesDoNotPullItDownAmongTheUnseenRows() {
    assertTrue(afterADayAt(0.01).value() > 0.15);
  }

  @Test
  void itComesDownToWhereTheClassIsFound() {
    Threshold threshold = new Threshold();
    for (int row = 0; row < 100; row++) {
      threshold.learn(0.25, row % 2 == 0, 1);
    }
    assertTrue(threshold.value() <= 0.25);
  }
}
