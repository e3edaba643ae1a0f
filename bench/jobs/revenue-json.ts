// Adds up each product's revenue from JSON Lines.
import { defineJob, jsonLinesInput, sum, t } from "howdah";

export default defineJob({
  name: "revenue",
  input: jsonLinesInput<{ product: string; quantity: number; cents: number }>(),
  key: t.text,
  value: t.long,
  mapper(offset, order, context) {
    context.write(order.product, order.quantity * order.cents);
  },
  combiner: sum,
  reducer: sum,
});
