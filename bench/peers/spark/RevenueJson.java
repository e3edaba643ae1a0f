// Adds up each product's revenue from JSON Lines, with Jackson binding only the fields that it needs.
import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import scala.Tuple2;

public final class RevenueJson {
  @JsonIgnoreProperties(ignoreUnknown = true)
  public static final class Order {
    public String product;
    public long quantity;
    public long cents;
  }

  private static final ObjectReader ORDERS = new ObjectMapper().readerFor(Order.class);

  public static void main(String[] args) {
    Jobs.run(args, spark -> Jobs.sums(spark.textFile(args[0]).mapToPair(line -> {
      Order order = ORDERS.readValue(line);
      return new Tuple2<>(order.product, order.quantity * order.cents);
    })));
  }
}
