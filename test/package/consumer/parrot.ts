import type { Adapter } from 'holdfast';

/** A third party's adapter, written against the public types alone. */
export const parrot = (program: string): Adapter<{ heard: number }> => ({
  id: 'parrot',
  name: 'Parrot',
  capabilities: {
    settings: {},
    steer: false,
    tasks: false,
    moveToBackground: false,
    import: false,
    fork: false,
    rewindFiles: false,
  },
  launch: ({ env }) => ({ command: process.execPath, args: [program], env }),
  newMemory: (last) => last ?? { heard: 0 },
  connect: (link) => ({
    async start() {
      link.offer({ models: [], permissionModes: [], commands: [], login: { state: 'unknown', detail: '' } });
    },
    prompt: ({ messageId, text }) => link.post({ id: messageId, text }),
    read({ id, said }) {
      const turnId = String(id);
      link.emit({ type: 'turn.started', turnId, cause: 'user' });
      link.taken(turnId);
      link.emit({ type: 'text.delta', text: `${++link.memory.heard}: ${said}` });
      link.emit({ type: 'turn.ended', turnId, status: 'completed' });
    },
    apply: async () => {},
    answer: () => {},
    interrupt: async () => {},
  }),
});
