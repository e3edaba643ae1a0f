// Counts each user's sessions with a secondary sort.
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.HashPartitioner;
import scala.Tuple2;

public final class Sessions {
  private static final long PAUSE_MS = 30 * 60 * 1000;

  public static final class Click implements Comparable<Click> {
    String user;
    long time;

    @Override
    public int compareTo(Click other) {
      int order = user.compareTo(other.user);
      return order != 0 ? order : Long.compare(time, other.time);
    }

    /** Of the user alone, so that the hash partitioner keeps a user's clicks together. */
    @Override
    public int hashCode() {
      return user.hashCode();
    }
  }

  public static void main(String[] args) {
    Jobs.run(args, spark -> spark.textFile(args[0])
        .mapToPair(Sessions::parse)
        .repartitionAndSortWithinPartitions(new HashPartitioner(spark.defaultParallelism()))
        .keys()
        .mapPartitions(Sessions::count), Click.class);
  }

  private static Tuple2<Click, Void> parse(String line) {
    String[] fields = line.split("\t");
    Click click = new Click();
    click.user = fields[0];
    click.time = Long.parseLong(fields[1]);
    return new Tuple2<>(click, null);
  }

  private static Iterator<String> count(Iterator<Click> clicks) {
    List<String> lines = new ArrayList<>();
    Click click = clicks.hasNext() ? clicks.next() : null;
    long sessions = 1;
    while (click != null) {
      Click next = clicks.hasNext() ? clicks.next() : null;
      if (next == null || !next.user.equals(click.user)) {
        lines.add(click.user + "\t" + sessions);
        sessions = 1;
      } else if (next.time - click.time > PAUSE_MS) {
        sessions++;
      }
      click = next;
    }
    return lines.iterator();
  }
}
