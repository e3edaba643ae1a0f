// Lists the documents that hold each word, in ascending order. Each map task ships one array of numbers a word.
import java.util.Arrays;
import java.util.HashSet;
import java.util.Iterator;
import java.util.StringJoiner;
import scala.Tuple2;

public final class InvertedIndex {
  public static final class Postings {
    int[] ids = new int[2];
    int count;

    Postings add(int id) {
      if (count == ids.length) ids = Arrays.copyOf(ids, 2 * count);
      ids[count++] = id;
      return this;
    }

    Postings addAll(Postings other) {
      for (int i = 0; i < other.count; i++) add(other.ids[i]);
      return this;
    }

    String sorted() {
      Arrays.sort(ids, 0, count);
      StringJoiner list = new StringJoiner(",");
      for (int i = 0; i < count; i++) list.add(Integer.toString(ids[i]));
      return list.toString();
    }
  }

  public static void main(String[] args) {
    Jobs.run(args, spark -> spark.textFile(args[0])
        .flatMapToPair(InvertedIndex::words)
        .combineByKey(id -> new Postings().add(id), Postings::add, Postings::addAll, spark.defaultParallelism())
        .map(entry -> entry._1 + "\t" + entry._2.sorted()), Postings.class, int[].class);
  }

  private static Iterator<Tuple2<String, Integer>> words(String line) {
    int tab = line.indexOf('\t');
    Integer id = Integer.valueOf(line.substring(0, tab));
    return new HashSet<>(Arrays.asList(line.substring(tab + 1).split(" "))).stream()
        .map(word -> new Tuple2<>(word, id))
        .iterator();
  }
}
