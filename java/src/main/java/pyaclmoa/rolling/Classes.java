package pyaclmoa.rolling;

import java.io.Serializable;
import java.util.Arrays;

/**
 * Numbers the classes in the order that they are taught, so that their codes in a header, and spare
 * ones, change nothing.
 */
final class Classes implements Serializable {
  static final int UNTAUGHT = -1;

  private int[] codes = {};
  private int[] numbers = {};

  int size() {
    return codes.length;
  }

  int codeOf(int number) {
    return codes[number];
  }

  int numberOf(int code) {
    return code < numbers.length ? numbers[code] : UNTAUGHT;
  }

  /** The class's number, which it gets now if it is new. */
  int learn(int code) {
    if (code >= numbers.length) {
      int known = numbers.length;
      numbers = Arrays.copyOf(numbers, code + 1);
      Arrays.fill(numbers, known, numbers.length, UNTAUGHT);
    }
    if (numbers[code] == UNTAUGHT) {
      numbers[code] = codes.length;
      codes = Arrays.copyOf(codes, codes.length + 1);
      codes[numbers[code]] = code;
    }
    return numbers[code];
  }

  double[] byCode(double[] byNumber) {
    double[] byCode = new double[numbers.length];
    for (int number = 0; number < byNumber.length; number++) {
      byCode[codes[number]] = byNumber[number];
    }
    return byCode;
  }
}
