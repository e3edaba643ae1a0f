// Adds up each product's revenue from CSV.
import { csvInput, defineJob, sum, t } from "howdah";

export default defineJob({
  name: "revenue",
  input: csvInput({ columns: ["product", "quantity", "cents"] }),
  key: t.text,
  value: t.long,
  mapper(offset, order, context) {
    context.write(order.product, Number(order.quantity) * Number(order.cents));
  },
  combiner: sum,
  reducer: sum,
});
