package pyaclmoa.engine;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import org.junit.jupiter.api.Test;

class BudgetTest {
  @Test
  void earnsWhatIntegerArithmeticSays() {
    for (int percent = 0; percent <= 100; percent++) {
      Budget budget = new Budget(percent / 100.0);
      for (int rows = 1; rows <= 1000; rows++) {
        budget.earn();
        assertEquals(percent * rows / 100, budget.available());
      }
    }
  }

  @Test
  void resumesAtAnotherRateWithItsRemainder() {
    Budget before = new Budget(0.6);
    before.earn();
    before.earn();
    Budget after = new Budget(0.8);
    after.restore(before.available(), before.remainder());
    assertEquals(1, after.available());
    after.earn();
    assertEquals(2, after.available());
    assertEquals(0, after.remainder());
  }

  @Test
  void refusesToOverspend() {
    assertThrows(IllegalStateException.class, () -> new Budget(0.5).spend(1));
    assertThrows(IllegalArgumentException.class, () -> new Budget(Double.NaN));
  }
}
