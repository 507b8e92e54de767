package pyaclmoa.engine;

import com.yahoo.labs.samoa.instances.DenseInstance;
import com.yahoo.labs.samoa.instances.Instance;
import java.io.Serializable;

/**
 * All that a selector may know of a row.
 *
 * @param id its place in the stream, from 0
 * @param features its values, with the class missing
 * @param probabilities what the learner made of it on arrival
 * @param surroundings the learner's notes on the rows before it
 */
public record Row(long id, Instance features, double[] probabilities, double[] surroundings)
    implements Serializable {
  /** A copy of the instance with its class missing. */
  public static Instance withoutClass(Instance instance) {
    // Dense, because MOA's sparse rows silently ignore a change to a value that they omit.
    Instance features = new DenseInstance(1, instance.toDoubleArray());
    features.setDataset(instance.dataset());
    features.setMissing(features.classIndex());
    return features;
  }
}
