// Sorts lines into one order across all partitions.
import scala.Tuple2;

public final class Sort {
  public static void main(String[] args) {
    Jobs.run(args, spark -> spark.textFile(args[0])
        .mapToPair(line -> new Tuple2<String, Void>(line, null))
        .sortByKey(true, spark.defaultParallelism())
        .keys());
  }
}
