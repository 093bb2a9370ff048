import { InvalidArgumentError } from 'commander';

/** A timer of more than 2^31 ms fires at once. */
const MOST_SECONDS = 2_000_000;

const numberThat = (isValid: (value: number) => boolean, wanted: string) => (text: string) => {
  const value = Number(text.replace(/^\$/, ''));
  if (text.trim() !== '' && isValid(value)) return value;
  throw new InvalidArgumentError(`Give ${wanted}.`);
};

export const port = numberThat((n) => Number.isInteger(n) && n >= 0 && n <= 65_535, 'a whole number from 0 to 65535');
export const count = numberThat((n) => Number.isInteger(n) && n >= 1, 'a whole number of 1 or more');
export const seconds = numberThat((n) => n >= 0 && n <= MOST_SECONDS, `a number of seconds from 0 to ${MOST_SECONDS}`);

export const repeated = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export const dollars = numberThat((n) => n > 0 && Number.isFinite(n), 'an amount of US dollars above 0');
