import { useState } from 'react';

const filledIn = new Map<string, unknown>();

/** What a person has put into a request's form. It outlasts the form, which goes with each look elsewhere. */
export function useFilledIn<Value>(formId: string, initial: Value): [Value, (value: Value) => void] {
  const [value, setValue] = useState((filledIn.get(formId) as Value | undefined) ?? initial);
  const fillIn = (next: Value) => {
    filledIn.set(formId, next);
    setValue(next);
  };
  return [value, fillIn];
}

export const forgetFilledIn = (formId: string): void => void filledIn.delete(formId);
