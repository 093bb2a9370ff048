import * as z from 'zod';

export const taskSchema = z.object({
  id: z.string(),
  /** `process` is a leftover: it outlived, or detached itself from, the agent that started it. */
  kind: z.enum(['shell', 'monitor', 'subagent', 'workflow', 'schedule', 'process', 'other']),
  title: z.string(),
  command: z.string().optional(),
  /** Epoch milliseconds, like every time in the protocol. */
  startedAt: z.number(),
  /** The subagent that started it. */
  parentId: z.string().optional(),
  /** The tool call that started it. */
  toolId: z.string().optional(),
  /** When the agent will end it of its own accord. */
  deadline: z.number().optional(),
  /** When a schedule fires next. */
  nextAt: z.number().optional(),
  /** What it is doing now, in one line. */
  progress: z.string().optional(),
  /** TCP ports that it listens on. */
  ports: z.array(z.number().int()).optional(),
  /** A person asked for its end, and the agent has not reported it yet. */
  stopping: z.boolean().optional(),
  /** Why the last request to stop it failed. */
  stopError: z.string().optional(),
});

export const taskEndSchema = z.object({
  /** `lost` means that it went with its agent, and no result will come. */
  outcome: z.enum(['completed', 'failed', 'stopped', 'lost']),
  /** `agent` covers the model and the agent's own limits; `agent_exit`, a crash or a reboot. */
  endedBy: z.enum(['itself', 'user', 'agent', 'agent_exit']),
  summary: z.string().optional(),
});

export const endedTaskSchema = taskSchema.extend({ ...taskEndSchema.shape, endedAt: z.number() });

export type Task = z.infer<typeof taskSchema>;
export type TaskEnd = z.infer<typeof taskEndSchema>;
export type EndedTask = z.infer<typeof endedTaskSchema>;
