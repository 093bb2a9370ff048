import { useState } from 'react';
import { messageOf } from '../../protocol/errors.ts';

/** The state of a form's submission: whether it is under way, and why the last one failed. */
export function useAction() {
  const [state, setState] = useState<{ busy: boolean; error?: string }>({ busy: false });
  async function run(action: () => Promise<unknown>) {
    if (state.busy) return;
    setState({ busy: true });
    try {
      await action();
      setState({ busy: false });
    } catch (error) {
      setState({ busy: false, error: messageOf(error) });
    }
  }
  return { ...state, run };
}
