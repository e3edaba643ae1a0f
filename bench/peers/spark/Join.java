// Joins clicks to users on the reduce side, and writes each click's user, country and page.
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import scala.Tuple2;

public final class Join {
  public static void main(String[] args) {
    Jobs.run(args, spark -> thirdFieldByFirst(spark.textFile(args[0]))
        .join(thirdFieldByFirst(spark.textFile(args[1])), spark.defaultParallelism())
        .map(joined -> joined._1 + "\t" + joined._2._1 + "\t" + joined._2._2));
  }

  private static JavaPairRDD<String, String> thirdFieldByFirst(JavaRDD<String> lines) {
    return lines.mapToPair(line -> {
      String[] fields = line.split("\t");
      return new Tuple2<>(fields[0], fields[2]);
    });
  }
}
