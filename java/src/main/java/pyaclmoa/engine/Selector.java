package pyaclmoa.engine;

import java.util.List;
import java.util.OptionalLong;

/** Spends the labels in hand. It sees features and probabilities, and no label but those learnt. */
public interface Selector extends Resumable {
  /** Takes the next row; returns at most {@code available} requests, in arrival order. */
  List<Request> offer(Row row, long available);

  /** The labels that each round may have, if that replaces the budget. */
  default OptionalLong quota() {
    return OptionalLong.empty();
  }

  /** False if a quota, or a rule of its own, says what it may ask for. */
  default boolean spendsTheBudget() {
    return quota().isEmpty();
  }

  /** Hears the labels that the learner is about to learn. */
  default void hear(List<Answer> round) {}

  /** Hears that no more rows come before labels can: the end of a round. */
  default List<Request> endRound(long available) {
    return List.of();
  }

  /** Decides now on the rows that are waiting. */
  default List<Request> flush(long available) {
    return List.of();
  }

  /** The latest rows, which still await a decision. */
  default List<Row> waiting() {
    return List.of();
  }

  /** Takes back the rows that were waiting before a restart. */
  default void resume(List<Row> waiting) {}
}
