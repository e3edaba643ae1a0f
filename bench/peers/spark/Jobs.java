// What the Spark jobs share: the context, which system properties configure, and writing the output.
import java.util.function.Function;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;

final class Jobs {
  /** Writes the job's lines to the last argument. Kryo writes a registered class as a number, not by name. */
  static void run(String[] args, Function<JavaSparkContext, JavaRDD<String>> job, Class<?>... shuffled) {
    SparkConf conf = new SparkConf().setAppName("bench").registerKryoClasses(shuffled);
    try (JavaSparkContext spark = new JavaSparkContext(conf)) {
      job.apply(spark).saveAsTextFile(args[args.length - 1]);
    }
  }

  /** Adds up each key's numbers, before the shuffle and after it. */
  static JavaRDD<String> sums(JavaPairRDD<String, Long> pairs) {
    return pairs.reduceByKey(Long::sum, pairs.context().defaultParallelism()).map(sum -> sum._1 + "\t" + sum._2);
  }
}
