package pyaclmoa.rolling;

import pyaclmoa.engine.Answer;

/** An answer, with its row's {@link Features} and {@link Notes}. */
record Lesson(Answer answer, double[] features, Notes notes) {}
