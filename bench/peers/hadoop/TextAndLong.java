// The key of a secondary sort: grouped and partitioned by its text, then ordered by its number (not negative).
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.WritableComparable;
import org.apache.hadoop.io.WritableComparator;
import org.apache.hadoop.mapreduce.Job;

public final class TextAndLong implements WritableComparable<TextAndLong> {
  final Text text = new Text();
  long number;

  static void sortAndGroup(Job job) {
    job.setSortComparatorClass(Order.class);
    job.setGroupingComparatorClass(Grouping.class);
  }

  @Override
  public void write(DataOutput out) throws IOException {
    text.write(out);
    out.writeLong(number);
  }

  @Override
  public void readFields(DataInput in) throws IOException {
    text.readFields(in);
    number = in.readLong();
  }

  @Override
  public int compareTo(TextAndLong other) {
    int order = text.compareTo(other.text);
    return order != 0 ? order : Long.compare(number, other.number);
  }

  /** Of the text alone, so that the default partitioner keeps a group together. */
  @Override
  public int hashCode() {
    return text.hashCode();
  }

  /** One comparison of the raw bytes: the text's length, the text, then the number. */
  public static final class Order extends WritableComparator {
    @Override
    public int compare(byte[] a, int aStart, int aLength, byte[] b, int bStart, int bLength) {
      return compareBytes(a, aStart, aLength, b, bStart, bLength);
    }
  }

  public static final class Grouping extends WritableComparator {
    @Override
    public int compare(byte[] a, int aStart, int aLength, byte[] b, int bStart, int bLength) {
      return compareBytes(a, aStart, aLength - Long.BYTES, b, bStart, bLength - Long.BYTES);
    }
  }
}
