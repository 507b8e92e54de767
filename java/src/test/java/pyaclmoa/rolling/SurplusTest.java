package pyaclmoa.rolling;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import org.junit.jupiter.api.Test;

class SurplusTest {
  @Test
  void freeLabelsSwellTheirClassBeyondThoseAskedFor() {
    Surplus surplus = new Surplus();
    surplus.count(0, false);
    surplus.count(1, false);
    assertArrayEquals(new double[] {0, 0}, surplus.clue());
    for (int label = 0; label < 6; label++) {
      surplus.count(1, true);
    }
    assertArrayEquals(new double[] {0, Math.log(1 + 6 / 2.0)}, surplus.clue(), 0.01);
  }
}
