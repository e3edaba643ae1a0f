// Adds each order's customer to it, from two CSV files: left=ORDERS right=CUSTOMERS OUT
import { csvInput, csvOutput, defineJoin, t } from "howdah";

export default defineJoin({
  name: "orders with customers",
  type: "left",
  key: t.text,
  // The left side streams, so one customer may have any number of orders.
  left: {
    input: csvInput({ columns: ["order", "customer", "product"] }),
    value: t.struct({ order: t.text, product: t.text }),
    mapper: (_offset, row, context) => context.write(row.customer, row),
  },
  right: {
    input: csvInput({ columns: ["customer", "name"] }),
    value: t.text,
    mapper: (_offset, row, context) => context.write(row.customer, row.name),
  },
  outputValue: t.tuple(t.text, t.text, t.text),
  output: csvOutput({ header: ["customer", "name", "order", "product"] }),
  // In a left join, `name` has the type string | undefined.
  joiner(customer, { order, product }, name, context) {
    if (name === undefined) context.counter("orders", "with no customer").increment();
    context.write(customer, [name ?? "", order, product]);
  },
});
