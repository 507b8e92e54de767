package pyaclmoa.mvc;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.yahoo.labs.samoa.instances.SamoaToWekaInstanceConverter;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import pyaclmoa.Fixtures;
import pyaclmoa.mvc.VarianceEnsemble.Opinions;
import weka.classifiers.trees.J48;
import weka.core.Attribute;
import weka.core.DenseInstance;
import weka.core.Instances;

class VarianceEnsembleTest {
  @Test
  void growsTheSameTreeAsJ48() throws Exception {
    var converter = new SamoaToWekaInstanceConverter();
    var rows = Fixtures.rows("AgrawalGenerator -f 3", 500);
    Instances labelled = converter.wekaInstancesInformation(rows.getFirst().dataset());
    rows.forEach(row -> labelled.add(new DenseInstance(1, row.toDoubleArray())));
    J48 reference = new J48();
    reference.buildClassifier(labelled);
    assertTrue(reference.measureNumLeaves() > 5);
    assertEquals(reference.graph(), VarianceEnsemble.grow(labelled).graph());
  }

  @Test
  void asksWhereTheTreesDisagree() {
    var columns = List.of(new Attribute("x"), new Attribute("y", List.of("low", "high")));
    Instances header = new Instances("line", new ArrayList<>(columns), 0);
    header.setClassIndex(1);
    VarianceEnsemble ensemble = new VarianceEnsemble(10);
    List<Integer> asked = new ArrayList<>();
    for (int boundary : new int[] {400, 600, 600}) {
      List<Opinions> chunk = new ArrayList<>();
      for (int x : IntStream.range(0, 1000).toArray()) {
        DenseInstance row = new DenseInstance(1, new double[] {x, Double.NaN});
        row.setDataset(header);
        chunk.add(ensemble.consult(row));
      }
      asked.clear();
      IntUnaryOperator oracle = x -> asked.add(x) && x >= boundary ? 1 : 0;
      int quota = boundary == 400 || chunk.getFirst().byTree().size() == 1 ? 1000 : 100;
      ensemble.learn(chunk, quota, oracle, new SplittableRandom(1));
    }
    assertEquals(100, asked.stream().distinct().count());
    assertTrue(asked.subList(20, 100).stream().allMatch(x -> x >= 400 && x < 700));
  }
}
