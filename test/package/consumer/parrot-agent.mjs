// The smallest agent there can be: it answers each JSON line with another.
import { createInterface } from 'node:readline';

for await (const line of createInterface({ input: process.stdin })) {
  const { id, text } = JSON.parse(line);
  console.log(JSON.stringify({ id, said: text.toUpperCase() }));
}
