// Counts each word.
import java.util.Arrays;
import scala.Tuple2;

public final class WordCount {
  public static void main(String[] args) {
    Jobs.run(args, spark -> Jobs.sums(spark.textFile(args[0])
        .flatMap(line -> Arrays.asList(line.split(" ")).iterator())
        .mapToPair(word -> new Tuple2<>(word, 1L))));
  }
}
