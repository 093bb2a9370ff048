import fc from 'fast-check';

/** Values that are easily taken for something else. */
const awkward = fc.constantFrom(
  ...['', ' ', '..', '\0', '__proto__', 'constructor', 'x'.repeat(600)],
  ...[null, true, -1, 0.5, 1e300, [], [null], {}],
);

function replace(value, [step, ...rest], junk) {
  const keys = typeof value === 'object' && value !== null ? Object.keys(value) : [];
  if (step === undefined || keys.length === 0) return junk;
  const key = keys[step % keys.length];
  return Object.assign(value, { [key]: replace(value[key], rest, junk) });
}

/** Functions that copy a JSON object with one value, at any depth, replaced by anything. */
export const manglings = fc
  .tuple(fc.array(fc.nat(), { minLength: 1, maxLength: 5 }), fc.oneof(awkward, fc.jsonValue()))
  .map(([path, junk]) =>
    Object.assign((good) => replace(JSON.parse(JSON.stringify(good)), path, junk), {
      toString: () => JSON.stringify({ path, junk }),
    }),
  );
