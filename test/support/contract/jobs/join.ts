// Gives each click its user's name.
import { defineJoin, keyValueTextInput, t } from "howdah";

const side = { input: keyValueTextInput(), value: t.text };

export default defineJoin({
  type: "left",
  key: t.text,
  left: side,
  right: side,
  outputValue: t.text,
  totalOrder: true,
  joiner: (key, page, user, context) => context.write(key, `${page} by ${user ?? "nobody"}`),
});
