// Squares numbers, and also writes the even ones to a folder of their own.
import { defineJob, t } from "howdah";

export default defineJob({
  key: t.int,
  value: t.int,
  mapper(_offset, line, context) {
    if (!/^\d+$/.test(line)) throw new Error(`${line} is not a number`);
    const number = Number(line);
    context.write(number, number ** 2);
    if (number % 2 === 0) context.writeTo("even/n", number, number ** 2);
    for (let i = 0; i < 100; i++) context.counter(`group ${i % 40}`, `counter ${i}`).increment(i);
  },
});
