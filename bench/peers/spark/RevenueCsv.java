// Adds up each product's revenue from CSV, with the parser of Spark's own CSV source reading only the columns it needs.
import com.univocity.parsers.csv.CsvParser;
import com.univocity.parsers.csv.CsvParserSettings;
import scala.Tuple2;

public final class RevenueCsv {
  private static final ThreadLocal<CsvParser> PARSER = ThreadLocal.withInitial(() -> {
    CsvParserSettings settings = new CsvParserSettings();
    settings.selectIndexes(3, 6, 7);
    return new CsvParser(settings);
  });

  public static void main(String[] args) {
    Jobs.run(args, spark -> Jobs.sums(spark.textFile(args[0])
        .filter(line -> !line.startsWith("id,"))
        .mapToPair(line -> {
          String[] fields = PARSER.get().parseLine(line);
          return new Tuple2<>(fields[0], Long.parseLong(fields[1]) * Long.parseLong(fields[2]));
        })));
  }
}
