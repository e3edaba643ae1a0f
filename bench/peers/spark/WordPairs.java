// Counts each pair of neighbouring words.
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import scala.Tuple2;

public final class WordPairs {
  public static void main(String[] args) {
    Jobs.run(args, spark -> Jobs.sums(spark.textFile(args[0]).flatMapToPair(WordPairs::pairs)));
  }

  private static Iterator<Tuple2<String, Long>> pairs(String line) {
    String[] words = line.split(" ");
    List<Tuple2<String, Long>> pairs = new ArrayList<>(words.length);
    for (int i = 1; i < words.length; i++) pairs.add(new Tuple2<>(words[i - 1] + " " + words[i], 1L));
    return pairs.iterator();
  }
}
